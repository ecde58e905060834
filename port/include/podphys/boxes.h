/* The `boxes` rule set, after the CarCollision component: oriented boxes on the ground plane. The
 * test, the solver and the damage formula need no world. notes/rules-boxes.md says what is assumed.
 */
#ifndef PODPHYS_BOXES_H
#define PODPHYS_BOXES_H

#include "podphys/rule_set.h"

enum {
    POD_BOXES_FULL_HEALTH = 100 * POD_ONE
};

/* `other` is the second car, or -1. */
enum {
    POD_BOXES_EVENT_CRASH = POD_EVENT_OF_RULE_SET, /* `amount` is the closing speed */
    POD_BOXES_EVENT_SPIN,                          /* `amount` is the spin, in rad/s to the left */
    POD_BOXES_EVENT_GRIP_BACK,
    POD_BOXES_EVENT_OIL,
    POD_BOXES_EVENT_JOLT, /* `amount` is the yaw that grass gave */
    POD_BOXES_EVENT_DROWNED,
    POD_BOXES_EVENT_WRECKED,
};

typedef struct {
    pod_fixed restitution, friction, spin_gain;
    pod_fixed free_speed;       /* a change of speed up to this does no damage */
    pod_fixed damage_per_speed; /* for each m/s beyond it */
    pod_fixed scenery_factor;
    pod_fixed hard_hit;     /* the change of speed that starts a spin */
    pod_fixed spin_damping; /* share of a spin lost in a second */
    pod_fixed full_spin;    /* rad/s at which all of grip_loss is taken */
    pod_fixed grip_loss;
    pod_fixed oil_spin;   /* rad/s */
    pod_fixed grass_drag; /* share of the speed lost in a second */
    pod_fixed grass_jolt; /* rad/s */
    pod_fixed event_speed, crash_delay;
    pod_fixed field_min_x, field_max_x, field_min_y, field_max_y;
} pod_boxes_settings;

typedef struct {
    /* Settings */
    pod_fixed armour;        /* share of another car's damage that it keeps off */
    pod_fixed ram;           /* scales what it does to other cars */
    pod_fixed damage_factor; /* scales every hit that it takes */
    int32_t ghost, kinematic;

    pod_fixed health;     /* without any, it is out of play */
    pod_fixed spin;       /* rad/s to the left that hits and oil have left it with */
    pod_fixed crash_wait; /* seconds until it may raise a crash event */
    pod_fixed grass_run;  /* metres of grass since the last jolt */
    int32_t jolts, on_oil;
} pod_boxes_car;

/* The state of pod_rule_set_named("boxes"). */
typedef struct {
    pod_boxes_settings settings;
    pod_boxes_car car[POD_MAX_CARS];
} pod_boxes_state;

/* Every z is ignored. */
typedef struct {
    pod_vec position, velocity;
    pod_vec forward; /* of any length; with none, the box faces +x */
    pod_fixed half_length, half_width;
    pod_fixed mass;     /* in any unit that both bodies share */
    pod_fixed yaw_rate; /* rad/s to the left */
    bool kinematic;     /* pushes, and is never pushed */
} pod_boxes_body;

/* To be added to a body. */
typedef struct {
    pod_vec position, velocity;
    pod_fixed yaw_rate;
} pod_boxes_correction;

typedef struct {
    pod_boxes_correction a, b;
    pod_fixed closing; /* of the contact points; 0 if they were parting */
} pod_boxes_solution;

POD_API pod_boxes_settings pod_boxes_default_settings(void);
POD_API pod_boxes_car pod_boxes_default_car(void);

/* True, with `touch` filled, if they overlap. Its direction is from `a` to the other. */
POD_API bool pod_boxes_test(const pod_boxes_body *a, const pod_boxes_body *b, pod_touch *touch);
POD_API bool pod_boxes_test_round(const pod_boxes_body *a, pod_vec centre, pod_fixed radius,
                                  pod_touch *touch);

/* Moves nothing. */
POD_API pod_boxes_solution pod_boxes_solve(const pod_boxes_settings *settings,
                                           const pod_boxes_body *a, const pod_boxes_body *b,
                                           const pod_touch *touch);

/* The health that a change of speed costs `victim`. `other` is NULL for scenery. */
POD_API pod_fixed pod_boxes_damage(const pod_boxes_settings *settings, pod_fixed speed_change,
                                   const pod_boxes_car *victim, const pod_boxes_car *other);

/* The share of its grip that a car has. It is a factor, so a change from elsewhere is kept. */
POD_API pod_fixed pod_boxes_grip(const pod_boxes_settings *settings, const pod_boxes_car *car);

#endif
