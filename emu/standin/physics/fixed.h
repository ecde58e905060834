/* 16.16 arithmetic. The stand-in is compiled with -fwrapv, so signed words wrap. */
#ifndef STANDIN_FIXED_H
#define STANDIN_FIXED_H

#include "emu/standin/system/watcom.h"

#include <stdbool.h>
#include <stddef.h>

typedef int32_t fixed;

enum {
    ONE = 65536
};

INLINE int32_t magnitude(int32_t a)
{
    return a < 0 ? -a : a;
}

INLINE int32_t lesser(int32_t a, int32_t b)
{
    return a < b ? a : b;
}

INLINE int32_t greater(int32_t a, int32_t b)
{
    return a > b ? a : b;
}

INLINE int32_t clamp(int32_t a, int32_t low, int32_t high)
{
    return a < low ? low : lesser(a, high);
}

INLINE int32_t limit(int32_t a, int32_t most)
{
    return clamp(a, -most, most);
}

INLINE fixed times(fixed a, fixed b)
{
    return (fixed)(((int64_t)a * b + ONE / 2) >> 16);
}

/* a / b, which saturates, and is 0 for a zero divisor. */
fixed over(fixed a, fixed b) WATCOM(over);

#endif
