/* Vectors in metres, which no file's values can overflow. They use only operations that IEEE 754
 * rounds alike everywhere, so every compiler makes the same course. */
#ifndef PODPHYS_COURSE_METRES_H
#define PODPHYS_COURSE_METRES_H

#include "podphys/types.h"

#include <math.h>

typedef struct {
    double x, y, z;
} metres;

#define UPWARDS ((metres){0, 0, 1})

static inline metres in_metres(pod_vec v)
{
    return (metres){pod_fixed_to_double(v.x), pod_fixed_to_double(v.y), pod_fixed_to_double(v.z)};
}

static inline pod_vec in_fixed(metres v)
{
    return (pod_vec){pod_fixed_from_double(v.x), pod_fixed_from_double(v.y),
                     pod_fixed_from_double(v.z)};
}

static inline metres moved(metres from, metres way, double times)
{
    return (metres){from.x + way.x * times, from.y + way.y * times, from.z + way.z * times};
}

static inline metres way_to(metres from, metres to)
{
    return moved(to, from, -1);
}

static inline double inner(metres a, metres b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline metres outer(metres a, metres b)
{
    return (metres){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline double size_of(metres v)
{
    return sqrt(inner(v, v));
}

static inline double apart(metres a, metres b)
{
    return size_of(way_to(a, b));
}

/* A vector without length stays as it is. */
static inline metres unit_of(metres v)
{
    const double size = size_of(v);
    return size > 0 ? (metres){v.x / size, v.y / size, v.z / size} : v;
}

/* The level direction to the left of a way. */
static inline metres left_of(metres way)
{
    return unit_of(outer(UPWARDS, way));
}

static inline metres middle_of(const pod_vec corner[4])
{
    metres middle = {0, 0, 0};
    for (int k = 0; k < 4; k++) {
        middle = moved(middle, in_metres(corner[k]), 0.25);
    }
    return middle;
}

#endif
