/* The assumed constants: their names and defaults, which notes/physics.md explains. */
#include "podphys/rules.h"

typedef struct {
    const char *name;
    size_t offset;
    pod_fixed standard;
} rule;

#define FIELD(name) #name, offsetof(pod_rules, name)

static const rule table[] = {
    {FIELD(step_unit), 437},             /* 6.7 ms */
    {FIELD(gravity), 642908},            /* 9.81 */
    {FIELD(max_speed), 8388608},         /* 128 */
    {FIELD(max_rotation), 786432},       /* 12 */
    {FIELD(rotation_drag), 32768},       /* 0.5 */
    {FIELD(road_reach), 98304},          /* 1.5 */
    {FIELD(min_tilt), 32768},            /* 0.5 */
    {FIELD(max_load), 2621440},          /* 40 */
    {FIELD(tyre_lever), 22938},          /* 0.35 */
    {FIELD(front_cornering), 196608},    /* 3 */
    {FIELD(rear_cornering), 294912},     /* 4.5 */
    {FIELD(stopping), 524288},           /* 8 */
    {FIELD(slide_grip), 55706},          /* 0.85 */
    {FIELD(slip_loss), 192},             /* 0.003 */
    {FIELD(corner_lean), 262144},        /* 4 */
    {FIELD(floor_bounce), 6554},         /* 0.1 */
    {FIELD(floor_friction), 39322},      /* 0.6 */
    {FIELD(wall_bounce), 19661},         /* 0.3 */
    {FIELD(wall_friction), 16384},       /* 0.25 */
    {FIELD(wall_margin), 16384},         /* 0.25 */
    {FIELD(car_bounce), 19661},          /* 0.3 */
    {FIELD(near_margin), 32768},         /* 0.5 */
    {FIELD(hard_speed), 98304},          /* 1.5 */
    {FIELD(strength_scale), 262144},     /* 4 */
    {FIELD(wheel_grip_kept), 62259},     /* 0.95 */
    {FIELD(pair_grip_kept), 63570},      /* 0.97 */
    {FIELD(roll_penalty), 1966},         /* 0.03 */
    {FIELD(stuck_throttle), 16384},      /* 0.25 */
    {FIELD(stuck_speed), 65536},         /* 1 */
    {FIELD(stuck_seconds), 196608},      /* 3 */
    {FIELD(overturned_tilt), 32768},     /* 0.5 */
    {FIELD(overturned_seconds), 131072}, /* 2 */
    {FIELD(off_track_seconds), 131072},  /* 2 */
    {FIELD(put_back_height), 49152},     /* 0.75 */
};

enum {
    RULE_COUNT = sizeof table / sizeof table[0]
};

_Static_assert(RULE_COUNT * sizeof(pod_fixed) == sizeof(pod_rules), "a rule is not in the table");

pod_rules pod_default_rules(void)
{
    pod_rules rules = {0};
    for (size_t i = 0; i < RULE_COUNT; i++) {
        *pod_rule(&rules, i) = table[i].standard;
    }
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
