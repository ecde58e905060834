/* The numbers that libpodphys works in. */
#ifndef PODPHYS_TYPES_H
#define PODPHYS_TYPES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Marks what the shared library exports, and gives it C linkage in C++. */
#ifdef __cplusplus
#define POD_LINKAGE extern "C"
#else
#define POD_LINKAGE extern
#endif
#ifdef __GNUC__
#define POD_API POD_LINKAGE __attribute__((visibility("default")))
#else
#define POD_API POD_LINKAGE
#endif

/* Signed 16.16, in metres, seconds, kilograms and radians. */
typedef int32_t pod_fixed;

#define POD_ONE 65536

typedef struct {
    pod_fixed x, y, z;
} pod_vec;

/* In a model's frame: x forward, y left, z down. */
typedef struct {
    pod_vec half;
    pod_vec centre;
} pod_box;

/* Why a function failed: the place, and the cause. */
typedef struct {
    char text[256];
} pod_error;

/* Rounds to nearest, and saturates. */
POD_API pod_fixed pod_fixed_from_double(double value);
POD_API double pod_fixed_to_double(pod_fixed value);

#endif
