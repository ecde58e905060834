/* One direction of a circuit: its gates, what their events do to damage, and its start places. */
#include "circuit.h"
#include "records.h"

#include <stdlib.h>

enum {
    EVENT_TYPE_BYTES = 9, /* at least */
    TIME_WORDS = 14,
    GATE_BYTES = 5 * POD_VEC_BYTES + 2 * POD_WORD_BYTES,
    CHECKPOINT_BYTES = 2 * POD_WORD_BYTES + 2 * POD_VEC_BYTES,
    START_PLACE_BYTES = 3 * POD_VEC_BYTES,
    LONGEST_CHAIN = 256, /* which also ends a chain that loops */
};

typedef struct {
    pod_gate_effect effect;
    int32_t next; /* negative at the end of a chain */
} event;

typedef struct {
    event *items;
    size_t count;
} event_list;

static pod_gate_effect effect_named(const pod_text *name)
{
    if (pod_text_is(name, "DEGATS OFF")) {
        return POD_GATE_DAMAGE_OFF;
    }
    return pod_text_is(name, "DEGATS ON") ? POD_GATE_DAMAGE_ON : POD_GATE_PLAIN;
}

void pod_read_event_types(pod_cursor *in, pod_event_types *types)
{
    pod_enter(in, "event types");
    types->count = pod_read_count(in, EVENT_TYPE_BYTES, "types");
    pod_skip_words(in, 1); /* the size of all their parameters */
    free(types->effect);
    types->effect = pod_allocate(in, types->count, sizeof *types->effect);
    for (size_t i = 0; pod_more(in, i, types->count); i++) {
        const pod_text name = pod_read_text(in);
        types->effect[i] = (uint8_t)effect_named(&name);
        pod_skip_list(in, pod_read_count(in, 0, "bytes a parameter"), "parameters");
    }
}

static event_list read_events(pod_cursor *in, const pod_event_types *types)
{
    event_list events = {.count = pod_read_count(in, POD_EVENT_BYTES, "events")};
    events.items = pod_allocate(in, events.count, sizeof *events.items);
    for (size_t i = 0; pod_more(in, i, events.count); i++) {
        const uint32_t type = pod_read_index(in, types->count, "event type");
        pod_skip_words(in, 1); /* its parameter */
        const int32_t next = pod_read_word(in);
        if (next >= (int64_t)events.count) {
            pod_reject(in, "event index %d is outside a list of %zu", next, events.count);
        }
        if (!in->failed) {
            events.items[i] = (event){(pod_gate_effect)types->effect[type], next};
        }
    }
    return events;
}

/* A chain that switches damage both ways is assumed to leave it as it was. */
static pod_gate_effect chain_effect(const event_list *events, int32_t first)
{
    bool off = false;
    bool on = false;
    for (int32_t at = first, steps = 0; at >= 0 && steps < LONGEST_CHAIN; steps++) {
        off = off || events->items[at].effect == POD_GATE_DAMAGE_OFF;
        on = on || events->items[at].effect == POD_GATE_DAMAGE_ON;
        at = events->items[at].next;
    }
    if (off == on) {
        return POD_GATE_PLAIN;
    }
    return off ? POD_GATE_DAMAGE_OFF : POD_GATE_DAMAGE_ON;
}

static void read_gate(pod_cursor *in, const event_list *events, pod_circuit_gate *gate)
{
    for (size_t i = 0; i < 4; i++) {
        gate->corner[i] = pod_read_vec(in);
    }
    gate->normal = pod_read_vec(in);
    /* That this word starts the gate's chain is assumed, so a stray value is no error. */
    const int32_t first = pod_read_word(in);
    if (first < (int64_t)events->count) {
        gate->effect = chain_effect(events, first);
    } else if (events->count > 0) {
        pod_remark(in, "a gate names event %d of %zu; it leaves damage as it is", first,
                   events->count);
    }
    pod_skip_words(in, 1);
}

static void read_gates(pod_cursor *in, const pod_event_types *types, pod_direction *direction)
{
    const event_list events = read_events(in, types);
    direction->gate_count = pod_read_count(in, GATE_BYTES, "gates");
    direction->gates = pod_allocate(in, direction->gate_count, sizeof *direction->gates);
    for (size_t i = 0; pod_more(in, i, direction->gate_count); i++) {
        read_gate(in, &events, &direction->gates[i]);
    }
    free(events.items);
}

static void read_checkpoints(pod_cursor *in, pod_direction *direction)
{
    const size_t count = pod_read_count(in, CHECKPOINT_BYTES, "checkpoints");
    direction->checkpoints = pod_allocate(in, count, sizeof *direction->checkpoints);
    direction->checkpoint_count = count;
    for (size_t i = 0; pod_more(in, i, count); i++) {
        direction->checkpoints[i] = pod_read_index(in, direction->gate_count, "gate");
        pod_skip(in, CHECKPOINT_BYTES - POD_WORD_BYTES);
    }
}

static void skip_phases(pod_cursor *in)
{
    pod_skip_list(in, POD_EVENT_BYTES, "events");
    const size_t count = pod_read_count(in, 1 + POD_WORD_BYTES, "phases");
    for (size_t i = 0; pod_more(in, i, count); i++) {
        pod_read_text(in);
        pod_skip_words(in, 1);
    }
}

static void read_start_places(pod_cursor *in, pod_direction *direction)
{
    const size_t count = pod_read_count(in, START_PLACE_BYTES, "start places");
    direction->start_places = pod_allocate(in, count, sizeof *direction->start_places);
    direction->start_place_count = count;
    for (size_t i = 0; pod_more(in, i, count); i++) {
        direction->start_places[i].position = pod_read_vec(in);
        direction->start_places[i].x_axis = pod_read_vec(in);
        direction->start_places[i].y_axis = pod_read_vec(in);
    }
}

void pod_read_direction(pod_cursor *in, const pod_event_types *types, size_t side,
                        pod_direction *direction)
{
    pod_clear_direction(direction);
    pod_enter(in, side == POD_FORWARD ? "forward gates" : "reverse gates");
    pod_skip_words(in, TIME_WORDS);
    if (pod_read_presence(in)) {
        read_gates(in, types, direction);
        read_checkpoints(in, direction);
        skip_phases(in);
    } else if (pod_reads_as(in, POD_TAIL_AFTER_ABSENT_GATES)) {
        skip_phases(in);
    }
    pod_enter(in, side == POD_FORWARD ? "forward start places" : "reverse start places");
    read_start_places(in, direction);
    pod_read_route(in, side, POD_EASY, &direction->route[POD_EASY]);
}

void pod_clear_direction(pod_direction *direction)
{
    free(direction->gates);
    free(direction->checkpoints);
    free(direction->start_places);
    for (size_t i = 0; i < POD_DIFFICULTIES; i++) {
        pod_clear_route(&direction->route[i]);
    }
    *direction = (pod_direction){0};
}
