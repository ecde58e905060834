/* The assumed constants: their names and defaults, which notes/physics.md explains. */
#include "podphys/rules.h"

typedef struct {
    const char *name;
    size_t offset;
    pod_fixed standard;
} rule;

#define RULE(name, standard)                       \
    {                                              \
#name, offsetof(pod_rules, name), standard \
    }

static const rule table[] = {
    RULE(step_unit, 437),             /* 6.7 ms */
    RULE(gravity, 642908),            /* 9.81 */
    RULE(max_speed, 8388608),         /* 128 */
    RULE(max_rotation, 786432),       /* 12 */
    RULE(rotation_drag, 32768),       /* 0.5 */
    RULE(road_reach, 98304),          /* 1.5 */
    RULE(min_tilt, 32768),            /* 0.5 */
    RULE(max_load, 2621440),          /* 40 */
    RULE(tyre_lever, 22938),          /* 0.35 */
    RULE(front_cornering, 196608),    /* 3 */
    RULE(rear_cornering, 294912),     /* 4.5 */
    RULE(stopping, 524288),           /* 8 */
    RULE(slide_grip, 55706),          /* 0.85 */
    RULE(slip_loss, 192),             /* 0.003 */
    RULE(corner_lean, 262144),        /* 4 */
    RULE(floor_bounce, 6554),         /* 0.1 */
    RULE(floor_friction, 39322),      /* 0.6 */
    RULE(wall_bounce, 19661),         /* 0.3 */
    RULE(wall_friction, 16384),       /* 0.25 */
    RULE(wall_margin, 16384),         /* 0.25 */
    RULE(car_bounce, 19661),          /* 0.3 */
    RULE(near_margin, 32768),         /* 0.5 */
    RULE(hard_speed, 98304),          /* 1.5 */
    RULE(strength_scale, 262144),     /* 4 */
    RULE(wheel_grip_kept, 62259),     /* 0.95 */
    RULE(pair_grip_kept, 63570),      /* 0.97 */
    RULE(roll_penalty, 1966),         /* 0.03 */
    RULE(stuck_throttle, 16384),      /* 0.25 */
    RULE(stuck_speed, 65536),         /* 1 */
    RULE(stuck_seconds, 196608),      /* 3 */
    RULE(overturned_tilt, 32768),     /* 0.5 */
    RULE(overturned_seconds, 131072), /* 2 */
    RULE(off_track_seconds, 131072),  /* 2 */
    RULE(put_back_height, 49152),     /* 0.75 */
};

enum {
    RULE_COUNT = sizeof table / sizeof table[0]
};

_Static_assert(RULE_COUNT * sizeof(pod_fixed) == sizeof(pod_rules), "a rule is not in the table");

pod_rules pod_default_rules(void)
{
    pod_rules rules = {0};
    for (size_t i = 0; i < RULE_COUNT; i++)
        *pod_rule(&rules, i) = table[i].standard;
    return rules;
}

const char *pod_rule_name(size_t number)
{
    return number < RULE_COUNT ? table[number].name : NULL;
}

pod_fixed *pod_rule(pod_rules *rules, size_t number)
{
    return number < RULE_COUNT ? (pod_fixed *)((char *)rules + table[number].offset) : NULL;
}
