/* The rule sets, and what their code shares. */
#ifndef PODPHYS_RULE_SETS_SETS_H
#define PODPHYS_RULE_SETS_SETS_H

#include "../maths/vector.h"
#include "podphys/rule_set.h"

extern const pod_rule_set pod_pools_rule_set;
extern const pod_rule_set pod_boxes_rule_set;
extern const pod_rule_set pod_ram_rule_set;

/* A constant from 0 up, rounded to nearest. */
#define FIXED(value) ((pod_fixed)(((int64_t)(2.0 * POD_ONE * (value)) + 1) / 2))

/* On the ground plane. */
static inline pod_vec flat(pod_vec v)
{
    return (pod_vec){v.x, v.y, 0};
}

#endif
