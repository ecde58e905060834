/* The `boxes` rule set: its defaults, its words, and its side of the seam. */
#include "race.h"

enum {
    FARTHEST_EDGE = 30000 * POD_ONE
};

pod_boxes_settings pod_boxes_default_settings(void)
{
    return (pod_boxes_settings){
        .free_speed = 4 * POD_ONE,
        .damage_per_speed = FIXED(2.2),
        .scenery_factor = FIXED(1.35),
        .event_speed = 2 * POD_ONE,
        .crash_delay = FIXED(0.35),

        /* The rest are assumed. */
        .restitution = FIXED(0.3),
        .friction = FIXED(0.3),
        .spin_gain = FIXED(1.5),
        .hard_hit = 4 * POD_ONE,
        .spin_damping = FIXED(1.2),
        .full_spin = 2 * POD_ONE,
        .grip_loss = FIXED(0.85),
        .oil_spin = 3 * POD_ONE,
        .grass_drag = FIXED(0.8),
        .grass_jolt = FIXED(0.3),
        .field_min_x = -FARTHEST_EDGE,
        .field_max_x = FARTHEST_EDGE,
        .field_min_y = -FARTHEST_EDGE,
        .field_max_y = FARTHEST_EDGE,
    };
}

pod_boxes_car pod_boxes_default_car(void)
{
    return (pod_boxes_car){
        .ram = POD_ONE, .damage_factor = POD_ONE, .health = POD_BOXES_FULL_HEALTH};
}

static void start(const pod_sim *sim, void *own)
{
    (void)sim;
    pod_boxes_state *state = own;
    state->settings = pod_boxes_default_settings();
    for (int32_t i = 0; i < POD_MAX_CARS; i++) {
        state->car[i] = pod_boxes_default_car();
    }
}

static void handling(const pod_sim *sim, const void *own, int32_t car, pod_handling *effect)
{
    (void)sim;
    const pod_boxes_state *state = own;
    for (int32_t wheel = 0; wheel < POD_WHEELS; wheel++) {
        effect->grip[wheel] = pod_boxes_grip(&state->settings, &state->car[car]);
    }
    effect->in_play = state->car[car].health > 0;
}

/* Assumed: a car that is put back on the track stops spinning. */
static void answer_events(const pod_sim *sim, void *own)
{
    const uint32_t count = sim->events->count;
    for (uint32_t i = 0; i < count; i++) {
        const pod_event *event = &sim->events->event[i];
        const racer who = racer_at(sim, own, event->car);
        if (event->kind == POD_EVENT_WALL) {
            pod_boxes_feel_rail(&who, event);
        } else if (event->kind == POD_EVENT_PUT_BACK) {
            who.own->spin = 0;
        }
    }
}

#define WORD_AT(member) (offsetof(pod_boxes_state, member) / sizeof(int32_t))
#define GLOBAL(field) .name = #field, .offset = WORD_AT(settings.field)
#define OF_CAR(field)                                \
    .name = #field, .offset = WORD_AT(car[0].field), \
    .stride = sizeof(pod_boxes_car) / sizeof(int32_t)
#define UP_TO(most) .is_fixed = true, .is_setting = true, .high = (most)*POD_ONE
#define FLAG .is_setting = true, .high = 1
#define EDGE .is_fixed = true, .is_setting = true, .low = -FARTHEST_EDGE, .high = FARTHEST_EDGE

static const pod_rule_word words[] = {
    {GLOBAL(restitution), UP_TO(1)},
    {GLOBAL(friction), UP_TO(4)},
    {GLOBAL(spin_gain), UP_TO(10)},
    {GLOBAL(free_speed), UP_TO(1000)},
    {GLOBAL(damage_per_speed), UP_TO(100)},
    {GLOBAL(scenery_factor), UP_TO(100)},
    {GLOBAL(hard_hit), UP_TO(1000)},
    {GLOBAL(spin_damping), UP_TO(100)},
    {GLOBAL(full_spin), .is_fixed = true, .is_setting = true, .low = POD_ONE / 4,
     .high = 100 * POD_ONE},
    {GLOBAL(grip_loss), UP_TO(1)},
    {GLOBAL(oil_spin), UP_TO(12)},
    {GLOBAL(grass_drag), UP_TO(100)},
    {GLOBAL(grass_jolt), UP_TO(12)},
    {GLOBAL(event_speed), UP_TO(1000)},
    {GLOBAL(crash_delay), UP_TO(1000)},
    {GLOBAL(field_min_x), EDGE},
    {GLOBAL(field_max_x), EDGE},
    {GLOBAL(field_min_y), EDGE},
    {GLOBAL(field_max_y), EDGE},
    {OF_CAR(armour), UP_TO(1)},
    {OF_CAR(ram), UP_TO(100)},
    {OF_CAR(damage_factor), UP_TO(100)},
    {OF_CAR(ghost), FLAG},
    {OF_CAR(kinematic), FLAG},
    {OF_CAR(health), .is_fixed = true, .full = POD_BOXES_FULL_HEALTH},
    {OF_CAR(spin), .is_fixed = true},
    {OF_CAR(crash_wait), .is_fixed = true},
    {OF_CAR(grass_run), .is_fixed = true},
    {OF_CAR(jolts)},
    {OF_CAR(on_oil)},
};

static const char *const event_names[] = {"crash", "spin",    "grip_back", "oil",
                                          "jolt",  "drowned", "wrecked",   NULL};

const pod_rule_set pod_boxes_rule_set = {
    .name = "boxes",
    .state_size = sizeof(pod_boxes_state),
    .words = words,
    .word_count = sizeof words / sizeof words[0],
    .event_names = event_names,
    .start = start,
    .handling = handling,
    .contact = pod_boxes_make_contacts,
    .damage = answer_events,
};
