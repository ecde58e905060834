/* Turning on the ground plane. */
#ifndef PODPHYS_RULE_SETS_BOXES_PLANE_H
#define PODPHYS_RULE_SETS_BOXES_PLANE_H

#include "../sets.h"
#include "podphys/boxes.h"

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
