#include "props.h"

#include "../error/error.h"

enum {
    GRID_REACH = 10 * POD_ONE, /* from a point to the far edge of the 3 x 3 cells around it */
    LARGEST_PROP = 1000 * POD_ONE,
    FARTHEST_PROP = 30000 * POD_ONE,
};

void pod_sort_props(const pod_prop *props, size_t count, pod_prop *sorted)
{
    for (int32_t kind = POD_PROP_ROCK; kind <= POD_PROP_KINEMATIC; kind++) {
        for (size_t i = 0; i < count; i++) {
            if (props[i].kind == kind) {
                *sorted++ = props[i];
            }
        }
    }
}

static bool check_prop(const pod_prop *prop, int32_t number, pod_error *error)
{
    return pod_check_range(prop->kind, POD_PROP_ROCK, POD_PROP_KINEMATIC, error,
                           "level: prop %d: kind", number) &&
           pod_check_range(prop->position.x, -FARTHEST_PROP, FARTHEST_PROP, error,
                           "level: prop %d: x", number) &&
           pod_check_range(prop->position.y, -FARTHEST_PROP, FARTHEST_PROP, error,
                           "level: prop %d: y", number) &&
           pod_check_range(prop->radius, 0, LARGEST_PROP, error, "level: prop %d: radius",
                           number) &&
           pod_check_range(prop->half_length, 0, LARGEST_PROP, error, "level: prop %d: half length",
                           number) &&
           pod_check_range(prop->half_width, 0, LARGEST_PROP, error, "level: prop %d: half width",
                           number);
}

bool pod_check_props(const pod_prop *props, int32_t count, pod_error *error)
{
    int32_t mines = 0;
    int32_t bodies = 0;
    for (int32_t i = 0; i < count; i++) {
        if (!check_prop(&props[i], i, error)) {
            return false;
        }
        mines += props[i].kind == POD_PROP_MINE;
        bodies += props[i].kind == POD_PROP_KINEMATIC;
    }
    return pod_check_range(mines, 0, POD_MAX_MINES, error, "level: the number of mines") &&
           pod_check_range(bodies, 0, POD_MAX_KINEMATIC_BODIES, error,
                           "level: the number of kinematic bodies");
}

pod_footprint pod_prop_footprint(const void *props, int32_t number)
{
    const pod_prop *prop = (const pod_prop *)props + number;
    const pod_fixed span = prop->radius + GRID_REACH;
    return (pod_footprint){{prop->position.x - span, prop->position.y - span},
                           {prop->position.x + span, prop->position.y + span}};
}
