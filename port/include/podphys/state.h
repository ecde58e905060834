/* All that changes in a race. It is plain 32-bit words, so a copy is a snapshot, and any values
 * are safe to step. notes/physics.md gives each field's meaning and unit. */
#ifndef PODPHYS_STATE_H
#define PODPHYS_STATE_H

#include "podphys/types.h"

enum {
    POD_MAX_CARS = 8,
    POD_MAX_GEARS = 9,
    POD_TORQUE_POINTS = 16,
    POD_PART_HEALTH = 2000000,
    POD_NO_MACRO = -1,
};

enum {
    POD_DAMAGE_OFF,
    POD_DAMAGE_GLOBAL,
    POD_DAMAGE_SECTOR
};
enum {
    POD_DRIVE_ALL = 1,
    POD_DRIVE_FRONT,
    POD_DRIVE_REAR
};
enum {
    POD_IN_AIR,
    POD_ROLLING,
    POD_SLIDING
};
enum {
    POD_GOOD,
    POD_DAMAGED,
    POD_RUINED,
    POD_STAGES
};

enum {
    POD_WHEEL_FRONT_RIGHT,
    POD_WHEEL_REAR_RIGHT,
    POD_WHEEL_FRONT_LEFT,
    POD_WHEEL_REAR_LEFT,
    POD_WHEELS,
};

enum {
    POD_PART_REAR_RIGHT,
    POD_PART_REAR_LEFT,
    POD_PART_SIDE_RIGHT,
    POD_PART_SIDE_LEFT,
    POD_PART_FRONT_RIGHT,
    POD_PART_FRONT_LEFT,
    POD_PARTS,
};

typedef struct {
    pod_fixed throttle; /* -1 to 1; below 0 reverses */
    pod_fixed brake;    /* 0 to 1 */
    pod_fixed steer;    /* -1 to 1; above 0 is left */
} pod_input;

typedef struct {
    pod_vec forward, left, up;
} pod_axes;

typedef struct {
    pod_fixed limit, speed, return_speed;
    pod_fixed angle;
} pod_steering;

typedef struct {
    pod_fixed balance, slope, force;
    pod_fixed pressure;
} pod_brakes;

typedef struct {
    int32_t gears, gear;
    pod_fixed ratio[POD_MAX_GEARS];
    pod_fixed shift_up, shift_down, rpm;
    pod_fixed torque[POD_TORQUE_POINTS];
} pod_engine;

typedef struct {
    pod_vec position;
    pod_fixed radius, stiffness, viscosity;
    pod_fixed z_unloaded, z_max, z_min;
    pod_fixed grip, traction, friction;
    pod_fixed new_grip, new_traction, new_friction;
    pod_fixed load;
    int32_t contact;
    pod_fixed spin_rate, spin;
} pod_wheel;

typedef struct {
    pod_vec origin;
    pod_axes axes;
    pod_vec centre;
} pod_model;

typedef struct {
    int32_t health, stage, macro;
    pod_box box;
    pod_box version[POD_STAGES];
} pod_part;

typedef struct {
    int32_t full_health;
    pod_part part[POD_PARTS];
} pod_body;

typedef struct {
    pod_fixed stuck, overturned, off_track, repair;
} pod_timers;

typedef struct {
    int32_t next_gate, lap, gates_passed;
    pod_fixed gate_time, lap_start, last_lap;
    int32_t finished, place;
} pod_race_record;

typedef struct {
    int32_t touches, wall_hits, parts_broken, put_backs, repairs;
} pod_car_counts;

typedef struct {
    pod_input input;
    pod_vec position, velocity;
    pod_axes axes;
    pod_vec rotation, anchor;
    pod_fixed mass, gravity_factor, drag, fin_front, fin_rear;
    pod_vec inertia;
    int32_t drive;
    pod_steering steering;
    pod_brakes brakes;
    pod_engine engine;
    pod_wheel wheel[POD_WHEELS];
    pod_model model;
    pod_box hull;
    pod_body body;
    int32_t sound, shielded, over_road;
    pod_timers timer;
    pod_race_record race;
    pod_car_counts count;
} pod_car;

typedef struct {
    int32_t car_count;
    pod_fixed frame_time, step_time, clock;
    int32_t damage_mode, laps;
    int32_t box_tests, contacts;
    pod_car car[POD_MAX_CARS];
} pod_state;

#endif
