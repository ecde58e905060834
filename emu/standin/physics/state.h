/* Everything that the physics changes. emu/profiles/standin.ini describes the same layout. */
#ifndef STANDIN_STATE_H
#define STANDIN_STATE_H

#include "emu/standin/physics/level.h"

enum {
    IN_THE_AIR,
    ROLLING,
    SLIDING
};
enum {
    FRONT_DRIVE = 2,
    REAR_DRIVE
};

typedef struct Macro {
    const struct Macro *next;
    int32_t value;
    uint8_t type;
} Macro;

typedef struct {
    int32_t health;
    const Macro *macro;
    uint8_t stage;
    Box box;
    Box versions[STAGES];
} Part;

/* The model and each of its parts are separate blocks on the heap. */
typedef struct {
    Axes axes;
    Vector origin, centre;
    Box hull;
    int32_t full_health;
    Part *parts[PARTS];
} Model;

typedef struct {
    fixed friction, grip, traction;
} Tyre;

typedef struct {
    uint8_t contact;
    uint8_t unused_01[0x47];
    Vector position;
    fixed radius;
    fixed load, spin_rate, spin;
    uint8_t unused_64[0x20];
    Tyre new_tyre, tyre;
    uint8_t unused_9c[0x10];
    Spring spring;
    uint8_t unused_c0[0x18];
} Wheel;

typedef struct {
    fixed throttle, brake, steer;
} Controls;

typedef struct {
    int16_t next_gate, lap;
    int32_t gates_passed;
    fixed gate_time, lap_start, last_lap;
    uint8_t finished, place;
} Progress;

typedef struct {
    Wheel wheels[WHEELS];

    Axes axes;
    Vector velocity, rotation, anchor, position;
    Controls input;

    uint8_t sound, shielded, over_road;
    struct {
        fixed stuck, overturned, off_track, repair;
    } timer;
    Progress race;
    struct {
        int32_t touches, wall_hits, parts_broken, put_backs, repairs;
    } count;
    uint8_t display[PARTS];

    Model *model;
    const Spot *start;
    uint8_t unused_410[0x3A];

    uint8_t gear, gears;
    fixed ratio[MAX_GEARS];
    fixed rpm;
    uint8_t unused_474[0x10];
    fixed steering_limit, steering_speed, steering_return, steering_angle;
    fixed torque[TORQUE_POINTS];
    uint8_t unused_4d4[0x34];
    Vector inertia;
    uint8_t unused_514[4];
    fixed shift_up, shift_down;
    fixed mass;
    uint8_t unused_524[4];
    fixed gravity_factor;
    uint8_t unused_52c[4];
    fixed front_fin, rear_fin;
    fixed brake_balance, brake_pressure;
    fixed drag;
    fixed brake_slope, brake_force;
    int32_t drive;
    uint8_t unused_550[8];
} Car;

/* The sizes and offsets that are published for the game's vehicle files. */
#define PUBLISHED(type, field, offset) _Static_assert(offsetof(type, field) == (offset), #field)
_Static_assert(sizeof(Wheel) == 0xD8, "a wheel's size");
_Static_assert(sizeof(Car) == 0x558, "a car's size");
PUBLISHED(Wheel, position, 0x48);
PUBLISHED(Wheel, radius, 0x54);
PUBLISHED(Wheel, tyre.friction, 0x90);
PUBLISHED(Wheel, tyre.grip, 0x94);
PUBLISHED(Wheel, tyre.traction, 0x98);
PUBLISHED(Wheel, spring.stiffness, 0xAC);
PUBLISHED(Wheel, spring.viscosity, 0xB0);
PUBLISHED(Wheel, spring.z_unloaded, 0xB4);
PUBLISHED(Wheel, spring.z_max, 0xB8);
PUBLISHED(Wheel, spring.z_min, 0xBC);
PUBLISHED(Car, position, 4 * 0xD8 + 0x48);
PUBLISHED(Car, gears, 0x44B);
PUBLISHED(Car, ratio, 0x44C);
PUBLISHED(Car, steering_limit, 0x484);
PUBLISHED(Car, steering_speed, 0x488);
PUBLISHED(Car, steering_return, 0x48C);
PUBLISHED(Car, inertia, 0x508);
PUBLISHED(Car, shift_up, 0x518);
PUBLISHED(Car, shift_down, 0x51C);
PUBLISHED(Car, mass, 0x520);
PUBLISHED(Car, gravity_factor, 0x528);
PUBLISHED(Car, front_fin, 0x530);
PUBLISHED(Car, rear_fin, 0x534);
PUBLISHED(Car, brake_balance, 0x538);
PUBLISHED(Car, drag, 0x540);
PUBLISHED(Car, brake_slope, 0x544);
PUBLISHED(Car, brake_force, 0x548);
PUBLISHED(Car, drive, 0x54C);

extern Car cars[MAX_CARS];
extern fixed frame_time, step_time, race_clock;
extern uint8_t damage_mode;
extern int16_t laps;
extern int32_t box_test_count, contact_count;

/* Set by the loader, and only read after that. */
extern int32_t car_count;
extern const Level *track;
extern Macro *macros;
extern uint32_t macro_count;

INLINE const Macro *macro_numbered(int32_t number)
{
    return number == NO_MACRO ? NULL : &macros[number];
}

#endif
