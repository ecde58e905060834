/* Finding the props that a level places for the other rule sets. */
#ifndef PODPHYS_PROPS_H
#define PODPHYS_PROPS_H

#include "podphys/level.h"
#include "podphys/world.h"

/* All of the level's props of one kind. */
POD_API const pod_prop *pod_world_props(const pod_world *world, int32_t kind, size_t *count);

/* Calls `visit` once for each obstacle and patch that reaches into the 3 x 3 cells of a 5 m grid
 * around a point, and perhaps for others. */
POD_API void pod_world_visit_props(const pod_world *world, pod_vec point,
                                   void (*visit)(void *user, const pod_prop *prop), void *user);

#endif
