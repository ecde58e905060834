/* Seeded random numbers, the same on every machine (SplitMix64). */
#ifndef EMU_BASE_RANDOM_H
#define EMU_BASE_RANDOM_H

#include <stdint.h>

typedef struct {
    uint64_t state;
} rng;

static inline uint32_t rng_next(rng *source)
{
    source->state += UINT64_C(0x9E3779B97F4A7C15);
    uint64_t mixed = source->state;
    mixed = (mixed ^ (mixed >> 30)) * UINT64_C(0xBF58476D1CE4E5B9);
    mixed = (mixed ^ (mixed >> 27)) * UINT64_C(0x94D049BB133111EB);
    return (uint32_t)((mixed ^ (mixed >> 31)) >> 32);
}

/* 0 to bound - 1. */
static inline uint32_t rng_below(rng *source, uint32_t bound)
{
    return (uint32_t)(((uint64_t)rng_next(source) * bound) >> 32);
}

/* low to high, both included. */
static inline int32_t rng_between(rng *source, int32_t low, int32_t high)
{
    const uint64_t span = (uint64_t)((int64_t)high - low) + 1;
    return (int32_t)(low + (int64_t)((rng_next(source) * span) >> 32));
}

#endif
