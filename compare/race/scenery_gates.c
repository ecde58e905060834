/* Gates and put-back spots. */
#include "compare/race/scenery.h"

#include "emu/base/memory.h"

#include <stdlib.h>

#define GATE_SPACING 40.0
#define GATE_MARGIN 15.0 /* beyond the road's edge, so that a car in the air passes too */
#define RUN_UP 30.0
#define CAR_ROOM 4.0

/* A car is not put back in a gap, on a ramp, or at the brink of either. Before a gap, the room is
 * longer than the gap itself, so a car that falls in is put back beyond it. */
static bool *find_safe_slices(const ribbon *road)
{
    bool *is_safe = allocate(road->count, sizeof *is_safe);
    const size_t laps = road->course.is_closed ? 2 : 1;
    double unsafe = 0;
    for (size_t turn = laps * road->count; turn-- > 0;) {
        const slice *part = &road->slices[turn % road->count];
        const piece_plan *plan = &part->piece->plan;
        const double length = part->to.distance - part->from.distance;
        if (plan->is_gap) {
            unsafe = greater(unsafe, RUN_UP) + length;
        } else if (plan->ramp > 0 || plan->landing > 0) {
            unsafe = greater(unsafe, CAR_ROOM);
        } else {
            is_safe[turn % road->count] = unsafe <= 0;
            unsafe -= length;
        }
    }
    double since_gap = 0;
    for (size_t turn = 0; turn < laps * road->count; turn++) {
        const slice *part = &road->slices[turn % road->count];
        if (since_gap < CAR_ROOM && turn >= (laps - 1) * road->count) {
            is_safe[turn % road->count] = false;
        }
        since_gap += part->to.distance - part->from.distance;
        since_gap = part->piece->plan.is_gap ? 0 : since_gap;
    }
    return is_safe;
}

static void add_spot(scenery *built, const slice *part)
{
    const road_frame frame = slice_frame(part, 0.5, 0);
    *APPEND(built->spots, built->spot_count) = (pod_spot){
        vec3_to_fixed(frame.place), vec3_to_fixed(frame.forward), vec3_to_fixed(frame.up)};
}

/* The spots from `first_spot` on lead up to it, or else the last one before them does. */
static pod_gate make_gate(const scenery *built, const rib *across, size_t first_spot)
{
    if (first_spot == built->spot_count && first_spot > 0) {
        first_spot--;
    }
    return (pod_gate){
        .centre = vec3_to_fixed(across->centre),
        .normal = vec3_to_fixed(across->forward),
        .radius = pod_fixed_from_double(across->half_width + GATE_MARGIN),
        .first_spot = (int32_t)first_spot,
        .spot_count = (int32_t)(built->spot_count - first_spot),
    };
}

/* True at the end of an open track's lead-in, and at its finish line. */
static bool ends_stretch(const ribbon *road, const slice *part)
{
    return !road->course.is_closed && !part->piece->source != !part[1].piece->source;
}

void scenery_add_gates(const ribbon *road, scenery *built)
{
    const bool is_closed = road->course.is_closed;
    bool *is_safe = find_safe_slices(road);
    if (is_closed) {
        (void)APPEND(built->gates, built->gate_count); /* the start line, whose spots come last */
    }
    size_t first_spot = 0;
    double last_gate = 0;
    for (size_t i = 0; i < road->count; i++) {
        const slice *part = &road->slices[i];
        if (!is_closed && !part->piece->source && part->piece != road->course.pieces) {
            break;
        }
        if (is_safe[i]) {
            add_spot(built, part);
        }
        const double distance = part->to.distance;
        const bool is_due = is_safe[i] && distance >= last_gate + GATE_SPACING &&
                            distance <= road->lap_length - GATE_SPACING / 2;
        if (is_due || ends_stretch(road, part)) {
            *APPEND(built->gates, built->gate_count) = make_gate(built, &part->to, first_spot);
            first_spot = built->spot_count;
            last_gate = distance;
        }
    }
    if (is_closed) {
        built->gates[0] = make_gate(built, &road->slices[0].from, first_spot);
    }
    free(is_safe);
}
