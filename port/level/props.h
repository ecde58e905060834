/* The level's optional sections: props, and their index. */
#ifndef PODPHYS_LEVEL_PROPS_H
#define PODPHYS_LEVEL_PROPS_H

#include "shapes.h"

bool pod_check_props(const pod_prop *props, int32_t count, pod_error *error);

/* Of checked props. The sort is by kind, and keeps the order within each. */
void pod_sort_props(const pod_prop *props, size_t count, pod_prop *sorted);
pod_footprint pod_prop_footprint(const void *props, int32_t number);

#endif
