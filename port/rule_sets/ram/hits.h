#ifndef PODPHYS_RULE_SETS_RAM_HITS_H
#define PODPHYS_RULE_SETS_RAM_HITS_H

#include "podphys/ram.h"

static inline bool in_play(const pod_ram_car *car)
{
    return car->health > 0;
}

/* Lets each damager try each target: the cars in order, and then the mines. */
void pod_ram_deal_hits(const pod_sim *sim, void *own);

#endif
