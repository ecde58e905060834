/* The records of notes/level-format.md. The track is used where it lies in the level's block. */
#ifndef STANDIN_LEVEL_H
#define STANDIN_LEVEL_H

#include "emu/standin/physics/vector.h"

enum {
    MAX_CARS = 8,
    MAX_MACROS = 256,
    WHEELS = 4,
    PARTS = 6,
    STAGES = 3,
    MAX_GEARS = 9,
    TORQUE_POINTS = 16,
    NO_MACRO = -1,
};

enum {
    DAMAGE_OFF,
    DAMAGE_GLOBAL,
    DAMAGE_SECTOR
};
enum {
    ZONE_REPAIR = 1,
    ZONE_DAMAGE_OFF,
    ZONE_DAMAGE_ON
};
enum {
    MACRO_STAGE = 1,
    MACRO_BOX,
    MACRO_HEALTH,
    MACRO_NEXT,
    MACRO_WHEEL,
    MACRO_PAIR
};

enum {
    SECTION_CARS,
    SECTION_MACROS,
    SECTION_ROADS,
    SECTION_WALLS,
    SECTION_GATES,
    SECTION_SPOTS,
    SECTION_ZONES,
    SECTION_ROAD_INDEX,
    SECTION_WALL_INDEX,
    SECTION_ZONE_INDEX,
    SECTIONS,
};

typedef struct {
    uint32_t position, count;
} Section;

typedef struct {
    uint32_t magic, version, words;
    uint32_t damage_mode, laps;
    int32_t first_macro[PARTS];
    uint32_t section_count;
    Section sections[SECTIONS];
} Level;

typedef struct {
    Vector position, forward, up;
} Spot;

typedef struct {
    fixed stiffness, viscosity;
    fixed z_unloaded, z_max, z_min;
} Spring;

typedef struct {
    Vector position;
    fixed radius;
    Spring spring;
    fixed grip, traction, friction;
} WheelRecord;

typedef struct {
    Spot start;
    Vector velocity, rotation;
    fixed mass;
    Vector inertia;
    fixed gravity_factor, drag, front_fin, rear_fin;
    int32_t drive;
    fixed steering_limit, steering_speed, steering_return;
    fixed brake_balance, brake_slope, brake_force;
    int32_t gears;
    fixed ratio[MAX_GEARS];
    fixed shift_up, shift_down;
    fixed torque[TORQUE_POINTS];
    WheelRecord wheels[WHEELS];
    int32_t full_health;
    Box versions[PARTS][STAGES];
    int32_t reserved;
} CarRecord;

typedef struct {
    int32_t type, value, next;
} MacroRecord;

typedef struct {
    Vector a, b, c, normal;
    fixed slope_x, slope_y;
    int32_t slipperiness;
} Road;

typedef struct {
    Vector a, b, c, d, normal;
    Vector low, high;
} Wall;

typedef struct {
    Vector centre, normal;
    fixed radius;
    uint32_t first_spot, spot_count;
} Gate;

typedef struct {
    int32_t kind;
    fixed corners[4][2];
    fixed bottom, top, seconds;
} Zone;

typedef struct {
    uint32_t shift, buckets;
    uint32_t start[]; /* buckets + 1 of them, and then the item numbers */
} Index;

_Static_assert(sizeof(CarRecord) == 216 * 4, "a car has 216 words");

INLINE const void *section_items(const Level *level, int section)
{
    return (const uint32_t *)level + level->sections[section].position;
}

INLINE const uint32_t *index_items(const Index *index)
{
    return &index->start[index->buckets + 1];
}

#endif
