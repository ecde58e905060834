/* Vectors: the x87 helpers, and shorthands that pass values to them. */
#ifndef STANDIN_VECTOR_H
#define STANDIN_VECTOR_H

#include "emu/standin/physics/fixed.h"

typedef union {
    struct {
        fixed x, y, z;
    };
    fixed at[3];
} Vector;

typedef union {
    struct {
        Vector forward, left, up;
    };
    Vector at[3];
} Axes;

typedef struct {
    Vector half, centre;
} Box;

fixed dot(const Vector *a, const Vector *b) WATCOM(dot);
fixed length(const Vector *v) WATCOM(length);
fixed normalise(Vector *v) WATCOM(normalise);
void fill_root_table(void);

INLINE Vector cross(const Vector *a, const Vector *b)
{
    Vector product;
    (void)WATCOM_CALL_3(cross, a, b, &product);
    return product;
}

INLINE Vector scale(const Vector *v, fixed s)
{
    Vector product;
    (void)WATCOM_CALL_3(scale, v, s, &product);
    return product;
}

INLINE Vector vector(fixed x, fixed y, fixed z)
{
    return (Vector){.at = {x, y, z}};
}

INLINE Vector plus(Vector a, Vector b)
{
    return vector(a.x + b.x, a.y + b.y, a.z + b.z);
}

INLINE Vector minus(Vector a, Vector b)
{
    return vector(a.x - b.x, a.y - b.y, a.z - b.z);
}

INLINE Vector opposite(Vector v)
{
    return vector(-v.x, -v.y, -v.z);
}

/* Between a car's frame, where z is up, and its model's, where z is down. */
INLINE Vector flip_z(Vector v)
{
    return vector(v.x, v.y, -v.z);
}

INLINE void add_scaled(Vector *sum, const Vector *v, fixed s)
{
    *sum = plus(*sum, scale(v, s));
}

INLINE void subtract_scaled(Vector *sum, const Vector *v, fixed s)
{
    *sum = minus(*sum, scale(v, s));
}

/* How far `point` is in front of the plane through `origin`. */
INLINE fixed height_above(const Vector *point, const Vector *origin, const Vector *normal)
{
    const Vector offset = minus(*point, *origin);
    return dot(&offset, normal);
}

Vector to_world(const Axes *axes, const Vector *v);
Vector to_local(const Axes *axes, const Vector *v);

/* How far a box with these axes extends from its centre along `direction`. */
fixed reach(const Axes *axes, const Box *box, const Vector *direction);

#endif
