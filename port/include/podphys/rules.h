/* Every assumed constant of the physics. notes/physics.md gives their meanings and defaults. */
#ifndef PODPHYS_RULES_H
#define PODPHYS_RULES_H

#include "podphys/types.h"

typedef struct {
    pod_fixed step_unit;
    pod_fixed gravity;
    pod_fixed max_speed;
    pod_fixed max_rotation;
    pod_fixed rotation_drag;
    pod_fixed road_reach;
    pod_fixed min_tilt;
    pod_fixed max_load;
    pod_fixed tyre_lever;
    pod_fixed front_cornering;
    pod_fixed rear_cornering;
    pod_fixed stopping;
    pod_fixed slide_grip;
    pod_fixed slip_loss;
    pod_fixed corner_lean;
    pod_fixed floor_bounce;
    pod_fixed floor_friction;
    pod_fixed wall_bounce;
    pod_fixed wall_friction;
    pod_fixed wall_margin;
    pod_fixed car_bounce;
    pod_fixed near_margin;
    pod_fixed hard_speed;
    pod_fixed strength_scale;
    pod_fixed wheel_grip_kept;
    pod_fixed pair_grip_kept;
    pod_fixed roll_penalty;
    pod_fixed stuck_throttle;
    pod_fixed stuck_speed;
    pod_fixed stuck_seconds;
    pod_fixed overturned_tilt;
    pod_fixed overturned_seconds;
    pod_fixed off_track_seconds;
    pod_fixed put_back_height;
} pod_rules;

POD_API pod_rules pod_default_rules(void);

/* The constants by number, from 0: the name is NULL, and so is the address, after the last. */
POD_API const char *pod_rule_name(size_t number);
POD_API pod_fixed *pod_rule(pod_rules *rules, size_t number);

#endif
