/* The level's optional sections: props, and their index. */
#ifndef PODPHYS_LEVEL_PROPS_H
#define PODPHYS_LEVEL_PROPS_H

#include "shapes.h"

/* Copies props in the order of their kinds. Those of no known kind come last, to be refused. */
void pod_sort_props(const pod_prop *props, size_t count, pod_prop *sorted);

bool pod_check_props(const pod_prop *props, int32_t count, pod_error *error);
pod_footprint pod_prop_footprint(const void *props, int32_t number);

#endif
