/* Readers for POD's vehicle and circuit files, from memory. They follow public format notes, and no
 * file of the real game has been tried. Values are as stored; notes/game-files.md gives their
 * assumed units. */
#ifndef PODPHYS_FILES_H
#define PODPHYS_FILES_H

#include "podphys/level.h"

enum {
    POD_MAX_FILE_BYTES = 128 << 20,
    POD_NAME_SIZE = 768, /* 255 characters of Windows-1252, as UTF-8 */
    POD_MAX_WARNINGS = 32,
};

/* What was lost or changed on the way, each with its place and cause. All zeros is none. */
typedef struct {
    uint32_t count; /* only the first POD_MAX_WARNINGS are kept */
    pod_error warning[POD_MAX_WARNINGS];
} pod_warnings;

typedef struct {
    const void *bytes;
    size_t size;
    int32_t variant; /* the digit of its extension: 3, 4, or 6 to 9. With 0, each is tried. */
} pod_file;

typedef enum {
    POD_FILE_VEHICLE,
    POD_FILE_CIRCUIT
} pod_file_kind;

/* What the container says. */
typedef struct {
    pod_file_kind kind;
    uint32_t key;
    uint32_t block_size;
    bool chained;
} pod_container;

POD_API bool pod_file_identify(const pod_file *file, pod_container *container, pod_error *error);

/* Vehicles */

typedef struct {
    pod_vec position;
    pod_fixed damper, mass, radius, friction;
    pod_fixed grips[3]; /* sideways, traction, unknown */
    pod_fixed stiffness, viscosity;
    pod_fixed z_unloaded, z_max, z_min;
} pod_vehicle_wheel;

/* The garage's, from 0 to 100. */
typedef struct {
    int32_t acceleration, brakes, grip, handling, speed;
} pod_vehicle_settings;

typedef struct {
    char name[POD_NAME_SIZE];
    int32_t variant;
    pod_vehicle_wheel wheel[POD_WHEELS];
    pod_box box[POD_STAGES][POD_PARTS];
    pod_fixed chassis_mass, gravity_factor, viscous_friction;
    pod_vec inertia;
    pod_fixed fins[2];
    pod_fixed steering_limit, steering_speed, steering_return;
    pod_fixed brake_distribution, brake_slope, brake_maximum;
    int32_t drive;
    int32_t gears;
    pod_fixed gear_factors[POD_MAX_GEARS];
    pod_fixed gear_up, gear_down;
    pod_fixed *engine_curve;
    size_t engine_curve_count;
    pod_vehicle_settings settings;
} pod_vehicle;

/* NULL on failure, with the section and the offset in `error`. `warnings` is added to, or NULL. */
POD_API pod_vehicle *pod_vehicle_read(const pod_file *file, pod_warnings *warnings,
                                      pod_error *error);
POD_API void pod_vehicle_free(pod_vehicle *vehicle); /* NULL is allowed */

/* The car at the origin, facing +x. A value that the port can't drive with is replaced, with a
 * warning. */
POD_API pod_car pod_vehicle_car(const pod_vehicle *vehicle, pod_warnings *warnings);

/* Circuits */

typedef struct {
    pod_face shape; /* with its slipperiness */
    pod_vec normal;
    uint32_t sector;
    bool is_road, is_wall;
} pod_circuit_face;

typedef struct {
    pod_vec corner[4];
    pod_vec centre;
    pod_fixed height;
} pod_repair_zone;

typedef enum {
    POD_GATE_PLAIN,
    POD_GATE_DAMAGE_OFF,
    POD_GATE_DAMAGE_ON
} pod_gate_effect;

typedef struct {
    pod_vec corner[4];
    pod_vec normal;
    pod_gate_effect effect; /* of the events that it runs */
} pod_circuit_gate;

typedef struct {
    pod_vec position, x_axis, y_axis;
} pod_start_place;

typedef struct {
    size_t first_point, point_count;
    int32_t level;
    uint32_t section;
} pod_lane;

enum {
    POD_EASY,
    POD_MEDIUM,
    POD_HARD,
    POD_DIFFICULTIES
};

/* The computer drivers'. One that the file lacks has no points. */
typedef struct {
    pod_vec *points;
    size_t point_count;
    pod_lane *lanes; /* in the order of their sections */
    size_t lane_count;
    uint32_t *lap; /* the lanes of one lap, in order, by the path graph or else by the sections */
    size_t lap_count;
} pod_route;

/* One that the file lacks has no start places. */
typedef struct {
    pod_circuit_gate *gates;
    size_t gate_count;
    uint32_t *checkpoints; /* the numbers of gates */
    size_t checkpoint_count;
    pod_start_place *start_places;
    size_t start_place_count;
    pod_route route[POD_DIFFICULTIES];
} pod_direction;

enum {
    POD_FORWARD,
    POD_REVERSE,
    POD_DIRECTIONS
};

typedef struct {
    char name[POD_NAME_SIZE];
    bool has_name;
    int32_t variant;
    size_t sector_count;
    pod_circuit_face *faces; /* those that are road or wall */
    size_t face_count;
    pod_repair_zone *repair_zones;
    size_t repair_zone_count;
    pod_fixed repair_seconds;
    pod_direction direction[POD_DIRECTIONS];
} pod_circuit;

POD_API pod_circuit *pod_circuit_read(const pod_file *file, pod_warnings *warnings,
                                      pod_error *error);
POD_API void pod_circuit_free(pod_circuit *circuit); /* NULL is allowed */

#endif
