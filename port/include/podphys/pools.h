/* The `pools` rule set: Mars Rally Championship's published damage model, in which each part of a
 * car has its own pool of health. notes/rules-pools.md says what is known and what is assumed.
 * Step it through podphys/rule_set.h, or call its rules one by one from a game's own physics. */
#ifndef PODPHYS_POOLS_H
#define PODPHYS_POOLS_H

#include "podphys/rule_set.h"

enum {
    POD_POOLS_FULL = 100 * POD_ONE
};

/* A car's pools. Add a POD_WHEEL_ number to POD_POOLS_SUSPENSION or POD_POOLS_TYRE. */
enum {
    POD_POOLS_CHASSIS,
    POD_POOLS_MOTOR,
    POD_POOLS_BATTERY,
    POD_POOLS_SUSPENSION,
    POD_POOLS_TYRE = POD_POOLS_SUSPENSION + POD_WHEELS,
    POD_POOLS_PANEL_FRONT_LEFT = POD_POOLS_TYRE + POD_WHEELS,
    POD_POOLS_PANEL_FRONT_CENTRE,
    POD_POOLS_PANEL_FRONT_RIGHT,
    POD_POOLS_PANEL_MIDDLE_LEFT,
    POD_POOLS_PANEL_MIDDLE_RIGHT,
    POD_POOLS_PANEL_REAR_LEFT,
    POD_POOLS_PANEL_REAR_CENTRE,
    POD_POOLS_PANEL_REAR_RIGHT,
    POD_POOLS_COUNT,
};

/* The set's own events. */
enum {
    POD_POOLS_EVENT_ROCK = POD_EVENT_OF_RULE_SET, /* a touch; `amount` is the closing speed */
    POD_POOLS_EVENT_MESA,                         /* the same */
    POD_POOLS_EVENT_HIT, /* `other` is the panel's pool; `amount` the 16.16 severity */
    POD_POOLS_EVENT_LIMP,
    POD_POOLS_EVENT_LIMP_OVER,
    POD_POOLS_EVENT_BATTERY_FLAT,
};

/* Looks, as bits. */
enum {
    POD_POOLS_MIRROR_ASKEW = 1 << 0,
    POD_POOLS_CRACKED_GLASS = 1 << 1,
    POD_POOLS_PANEL_GONE = 1 << 2,
    POD_POOLS_SMOKE = 1 << 3,
    POD_POOLS_CRACKED_WINDSCREEN = 1 << 4,
    POD_POOLS_BROKEN_ANTENNAS = 1 << 5,
    POD_POOLS_HEAVY_CRACK = 1 << 6,
    POD_POOLS_FIRE = 1 << 7,
};

/* Start from pod_pools_default_settings. */
typedef struct {
    pod_fixed harmless_speed, severe_speed; /* the closing speeds of severity 0 and 1 */
    pod_fixed most_severity;
    pod_fixed rock_factor, mesa_factor, landing_factor, wall_factor, car_factor;
    pod_fixed chassis_cost, suspension_cost, motor_cost, battery_cost, tyre_cost;
    pod_fixed panel_factor; /* of the chassis cost */
    pod_fixed tyre_wear;    /* for each radian-second of slip */
    pod_fixed most_pull;
    pod_fixed limp_torque, limp_grip, limp_until;
    pod_fixed repair_radius, repair_speed, repair_rate, tyre_delay;
    pod_fixed least_radius; /* of an obstacle that collides */
    pod_fixed bounce;
    pod_fixed battery_drain; /* a second, at full throttle */
} pod_pools_settings;

/* An entry of the hit log, in integers. */
typedef struct {
    int32_t step;
    int32_t point[3];  /* centimetres */
    int32_t normal[3]; /* thousandths */
    int32_t severity;  /* percent */
} pod_pools_hit;

typedef struct {
    pod_fixed health[POD_POOLS_COUNT]; /* 0 to POD_POOLS_FULL */
    pod_fixed charge;                  /* the gauge: percent of a new battery's capacity */
    int32_t limping;
    pod_vec start;
    pod_fixed time_at_start;
    int32_t hits;
    pod_pools_hit last_hit; /* in the car's frame */
} pod_pools_car;

typedef struct {
    pod_pools_settings settings;
    int32_t step;
    pod_pools_car car[POD_MAX_CARS];
} pod_pools_state;

POD_API pod_pools_settings pod_pools_default_settings(void);
POD_API pod_pools_car pod_pools_new_car(pod_vec start);

/* Hits. A `point` is in the car's frame (x forward, y left), and `half` is half the car's size. */

/* `factor` is that of what was hit, such as settings->mesa_factor. */
POD_API pod_fixed pod_pools_severity(const pod_pools_settings *settings, pod_fixed closing,
                                     pod_fixed factor);
POD_API int32_t pod_pools_wheel_at(pod_vec point);               /* a POD_WHEEL_ number */
POD_API int32_t pod_pools_panel_at(pod_vec point, pod_vec half); /* a pool */

/* Takes a hit's costs. Gives the health lost, over all pools. */
POD_API pod_fixed pod_pools_harm(const pod_pools_settings *settings, pod_pools_car *car,
                                 pod_fixed severity, pod_vec point, pod_vec half);

/* Rounds to nearest, with ties upwards. */
POD_API pod_pools_hit pod_pools_log_hit(int32_t step, pod_vec point, pod_vec normal,
                                        pod_fixed severity);

/* Time passing. */

POD_API void pod_pools_wear_tyre(const pod_pools_settings *settings, pod_pools_car *car,
                                 int32_t wheel, pod_fixed slip_angle, pod_fixed seconds);
POD_API void pod_pools_drain(const pod_pools_settings *settings, pod_pools_car *car,
                             pod_fixed throttle, pod_fixed seconds);

/* Mends and charges a car that is slow and near its start. True if that made it whole again. */
POD_API bool pod_pools_repair(const pod_pools_settings *settings, pod_pools_car *car,
                              pod_vec position, pod_vec velocity, pod_fixed seconds);

/* Effects on handling: factors of a new car's figure, but for the pull. */

POD_API pod_fixed pod_pools_suspension_grip(const pod_pools_car *car);
POD_API pod_fixed pod_pools_tyre_grip(pod_fixed health);
POD_API pod_fixed pod_pools_motor_output(pod_fixed health);
POD_API pod_fixed pod_pools_battery_capacity(pod_fixed health);

/* Radians; above 0 is to the left. */
POD_API pod_fixed pod_pools_steering_pull(const pod_pools_settings *settings,
                                          const pod_pools_car *car);

/* All of them together, with the limp. */
POD_API pod_handling pod_pools_handling(const pod_pools_settings *settings,
                                        const pod_pools_car *car);

/* Looks. They follow health, so a repair undoes them, and they never feed back. */

POD_API uint32_t pod_pools_panel_looks(pod_fixed health);
POD_API uint32_t pod_pools_chassis_looks(pod_fixed health);
POD_API pod_fixed pod_pools_dent_radius(pod_fixed severity);

/* How deep a hit's dent is at a distance from its point, while its panel has this health. */
POD_API pod_fixed pod_pools_dent_depth(pod_fixed severity, pod_fixed distance, pod_fixed health);

#endif
