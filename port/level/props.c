#include "props.h"

#include "../track/lookup.h"
#include "../world/sim.h"
#include "error.h"
#include "podphys/props.h"

enum {
    GRID_REACH = 10 * POD_ONE, /* from a point to the far edge of the 3 x 3 cells around it */
    LARGEST_PROP = 1000 * POD_ONE,
    FARTHEST_PROP = 30000 * POD_ONE,
};

static int32_t rank_of(int32_t kind)
{
    return kind >= POD_PROP_ROCK && kind <= POD_PROP_KINEMATIC ? kind : POD_PROP_KINEMATIC + 1;
}

void pod_sort_props(const pod_prop *props, size_t count, pod_prop *sorted)
{
    for (int32_t rank = POD_PROP_ROCK; rank <= POD_PROP_KINEMATIC + 1; rank++) {
        for (size_t i = 0; i < count; i++) {
            if (rank_of(props[i].kind) == rank) {
                *sorted++ = props[i];
            }
        }
    }
}

static bool check_prop(const pod_prop *prop, int32_t number, int32_t least_kind, pod_error *error)
{
    return pod_check_range(prop->kind, least_kind, POD_PROP_KINEMATIC, error,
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
        if (!check_prop(&props[i], i, i > 0 ? props[i - 1].kind : POD_PROP_ROCK, error)) {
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

/* The number of props whose kind is below this one. */
static size_t props_before(const pod_level_view *level, int64_t kind)
{
    size_t low = 0;
    for (size_t high = (size_t)level->prop_count; low < high;) {
        const size_t middle = (low + high) / 2;
        if (level->props[middle].kind < kind) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

const pod_prop *pod_world_props(const pod_world *world, int32_t kind, size_t *count)
{
    const size_t first = props_before(&world->level, kind);
    *count = props_before(&world->level, (int64_t)kind + 1) - first;
    return *count > 0 ? world->level.props + first : NULL;
}

void pod_world_visit_props(const pod_world *world, pod_vec point,
                           void (*visit)(void *user, const pod_prop *prop), void *user)
{
    const pod_level_view *level = &world->level;
    if (level->prop_count == 0) {
        return;
    }
    const pod_bucket near = lookup(&level->prop_index, point);
    for (const int32_t *item = near.first; item < near.end; item++) {
        if (level->props[*item].kind < POD_PROP_MINE) {
            visit(user, &level->props[*item]);
        }
    }
}
