/* Turns the faces and zones that a program gives into the level's records. */
#ifndef PODPHYS_LEVEL_SHAPES_H
#define PODPHYS_LEVEL_SHAPES_H

#include "layout.h"

/* Bounds, seen from above. */
typedef struct {
    pod_point low, high;
} pod_footprint;

/* `kind` and `number` name the face in an error. */
bool pod_check_face(const pod_face *face, const char *kind, size_t number, pod_error *error);

/* Of a checked face. Both give the number of records written, which may be 0. */
int32_t pod_shape_roads(const pod_face *face, pod_road roads[2]);
int32_t pod_shape_wall(const pod_face *face, pod_wall *wall);

/* Checks a zone's shape, and winds it anticlockwise. */
bool pod_shape_zone(pod_zone *zone, size_t number, pod_error *error);

/* Where an item of a section must be found by a look-up. */
pod_footprint pod_road_footprint(const void *roads, int32_t number);
pod_footprint pod_wall_footprint(const void *walls, int32_t number);
pod_footprint pod_zone_footprint(const void *zones, int32_t number);

#endif
