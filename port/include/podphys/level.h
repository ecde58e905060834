/* Compiles cars and a track into a level: the block that notes/level-format.md describes. */
#ifndef PODPHYS_LEVEL_H
#define PODPHYS_LEVEL_H

#include "podphys/state.h"

enum {
    POD_MAX_MACROS = 256,
    POD_MAX_FACES = 1000000, /* of road triangles, and of walls */
    POD_MAX_SPOTS = 1000000,
    POD_MAX_GATES = 4096,
    POD_MAX_ZONES = 4096,
    POD_MAX_LAPS = 32767,
};

enum {
    POD_OP_STAGE = 1,
    POD_OP_BOX,
    POD_OP_HEALTH,
    POD_OP_NEXT,
    POD_OP_WHEEL,
    POD_OP_PAIR
};
enum {
    POD_ZONE_REPAIR = 1,
    POD_ZONE_DAMAGE_OFF,
    POD_ZONE_DAMAGE_ON
};

typedef struct {
    int32_t type, value;
    int32_t next; /* an operation's number, or POD_NO_MACRO */
} pod_macro_op;

/* A triangle or a flat quadrilateral, wound either way. One without area is left out. */
typedef struct {
    pod_vec corner[4];
    int32_t corner_count;
    int32_t slipperiness; /* of a road: 0 to 255 */
} pod_face;

typedef struct {
    pod_vec centre, normal;
    pod_fixed radius;
    int32_t first_spot, spot_count; /* the spots that lead up to this gate */
} pod_gate;

/* A place on the road to put a car back on. */
typedef struct {
    pod_vec position, forward, up;
} pod_spot;

typedef struct {
    pod_fixed x, y;
} pod_point;

/* Convex, and wound either way. */
typedef struct {
    int32_t kind;
    pod_point corner[4];
    pod_fixed bottom, top;
    pod_fixed seconds; /* that a repair takes */
} pod_zone;

enum {
    POD_MAX_PROPS = 65536,
    POD_MAX_MINES = 32,
    POD_MAX_KINEMATIC_BODIES = 32
};

enum {
    POD_PROP_ROCK = 1, /* round obstacles */
    POD_PROP_MESA,
    POD_PROP_OIL, /* round patches */
    POD_PROP_GRASS,
    POD_PROP_WATER,
    POD_PROP_MINE,
    POD_PROP_KINEMATIC, /* a box that pushes, and is never pushed */
};

/* Something on the track for the other rule sets. POD's rules ignore it. */
typedef struct {
    int32_t kind;
    pod_vec position;
    pod_fixed radius;

    /* Of a kinematic body, which is at position + velocity x the state's clock. */
    pod_fixed half_length, half_width;
    pod_vec forward;
    pod_vec velocity;
} pod_prop;

/* Start from pod_default_level_def. Of each car, the level takes what its car record lists. */
typedef struct {
    int32_t damage_mode, laps;
    const pod_car *cars;
    size_t car_count;
    const pod_face *roads, *walls;
    size_t road_count, wall_count;
    const pod_gate *gates;
    size_t gate_count;
    const pod_spot *spots;
    size_t spot_count;
    const pod_zone *zones;
    size_t zone_count;
    const pod_macro_op *macros; /* NULL for the standard swaps, which ignore first_macro */
    size_t macro_count;
    int32_t first_macro[POD_PARTS];
    const pod_prop *props;
    size_t prop_count;
} pod_level_def;

typedef struct {
    uint8_t *bytes;
    size_t size;
} pod_level;

POD_API pod_level_def pod_default_level_def(void);

/* A 1,100 kg all-wheel-drive car, 4 m long, that rests at the origin's height + 0.6 and faces +x.
 */
POD_API pod_car pod_default_car(void);

/* Gives a car another size, in full metres: its parts' boxes, wheel mounts and inertia follow. */
POD_API void pod_car_resize(pod_car *car, pod_vec size);

/* Gives a car another mass. Its inertia, springs, brakes and engine follow, so it drives alike. */
POD_API void pod_car_reweigh(pod_car *car, pod_fixed mass);

POD_API bool pod_level_build(const pod_level_def *def, pod_level *level, pod_error *error);
POD_API void pod_level_free(pod_level *level);

#endif
