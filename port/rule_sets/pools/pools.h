/* What the files of the `pools` rule set share. */
#ifndef PODPHYS_RULE_SETS_POOLS_POOLS_H
#define PODPHYS_RULE_SETS_POOLS_POOLS_H

#include "../sets.h"
#include "podphys/pools.h"

enum {
    POOLS_CAR_WORDS = sizeof(pod_pools_car) / sizeof(int32_t),
    POOLS_WORD_COUNT = offsetof(pod_pools_state, car) / sizeof(int32_t) + POOLS_CAR_WORDS,
};

extern const pod_rule_word pod_pools_words[];

void pod_pools_contact(const pod_sim *sim, void *own);

/* A health as 0 to 1. */
static inline pod_fixed share_left(pod_fixed health)
{
    return clamp(health, 0, POD_POOLS_FULL) / 100;
}

#endif
