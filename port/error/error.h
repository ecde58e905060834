/* Writes errors. `error` may be NULL. */
#ifndef PODPHYS_ERROR_ERROR_H
#define PODPHYS_ERROR_ERROR_H

#include "podphys/types.h"

#ifdef __GNUC__
#define POD_PRINTF(string, first) __attribute__((format(printf, string, first)))
#else
#define POD_PRINTF(string, first)
#endif

/* Both give false. */
bool pod_fail(pod_error *error, const char *format, ...) POD_PRINTF(2, 3);
bool pod_fail_memory(pod_error *error);

/* Fails with "<what> is 7, but must be 0 to 2". */
bool pod_check_range(int64_t value, int64_t low, int64_t high, pod_error *error, const char *what,
                     ...) POD_PRINTF(5, 6);

#endif
