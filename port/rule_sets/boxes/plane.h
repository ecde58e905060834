/* The ground plane, and the set's constants. */
#ifndef PODPHYS_RULE_SETS_BOXES_PLANE_H
#define PODPHYS_RULE_SETS_BOXES_PLANE_H

#include "../../maths/vector.h"
#include "podphys/boxes.h"

/* For constants from 0 up. */
#define HUNDREDTHS(n) ((pod_fixed)(((int64_t)(n)*POD_ONE + 50) / 100))

static inline pod_vec flat(pod_vec v)
{
    return (pod_vec){v.x, v.y, 0};
}

static inline pod_vec left_of(pod_vec v)
{
    return (pod_vec){neg(v.y), v.x, 0};
}

/* How much a push at the end of an arm turns to the left. */
static inline pod_fixed lever(pod_vec arm, pod_vec push)
{
    return dot(left_of(arm), push);
}

#endif
