/* The word arithmetic of notes/physics.md. It wraps as the x86 does, and is defined for any
 * arguments, which C's own signed operators are not. */
#ifndef PODPHYS_MATHS_FIXED_H
#define PODPHYS_MATHS_FIXED_H

#include "podphys/types.h"

/* The signed word with these bits. */
static inline int32_t wrap(uint32_t bits)
{
    return bits <= INT32_MAX ? (int32_t)bits : -(int32_t)~bits - 1;
}

static inline int32_t add(int32_t a, int32_t b)
{
    return wrap((uint32_t)a + (uint32_t)b);
}

static inline int32_t sub(int32_t a, int32_t b)
{
    return wrap((uint32_t)a - (uint32_t)b);
}

static inline int32_t neg(int32_t a)
{
    return sub(0, a);
}

/* The plain integer product; `mul` is the 16.16 one. */
static inline int32_t times(int32_t a, int32_t b)
{
    return wrap((uint32_t)a * (uint32_t)b);
}

static inline void increase(int32_t *word, int32_t amount)
{
    *word = add(*word, amount);
}

/* An arithmetic shift, which rounds down. */
static inline int32_t shift_down(int32_t a, int32_t bits)
{
    return a < 0 ? ~(~a >> bits) : a >> bits;
}

static inline int32_t halve(int32_t a)
{
    return shift_down(a, 1);
}

/* INT32_MIN stays as it is. */
static inline int32_t magnitude(int32_t a)
{
    return a < 0 ? neg(a) : a;
}

static inline int32_t least(int32_t a, int32_t b)
{
    return a < b ? a : b;
}

static inline int32_t greatest(int32_t a, int32_t b)
{
    return a > b ? a : b;
}

/* If the bounds are the wrong way round, `low` is tried first. */
static inline int32_t clamp(int32_t a, int32_t low, int32_t high)
{
    return a < low ? low : least(a, high);
}

static inline int32_t limit(int32_t a, int32_t most)
{
    return clamp(a, neg(most), most);
}

/* Rounds to nearest, with ties upwards. */
static inline pod_fixed mul(pod_fixed a, pod_fixed b)
{
    return wrap((uint32_t)((uint64_t)((int64_t)a * b + POD_ONE / 2) >> 16));
}

/* Truncates and saturates. Dividing by 0 gives 0. */
static inline pod_fixed divide(pod_fixed a, pod_fixed b)
{
    if (b == 0) {
        return 0;
    }
    const int64_t quotient = (int64_t)a * POD_ONE / b;
    if (quotient > INT32_MAX) {
        return INT32_MAX;
    }
    return quotient < -INT32_MAX ? -INT32_MAX : (pod_fixed)quotient;
}

#endif
