/* The two checks of `podcheck verify`, on one trace. */
#ifndef COMPARE_CHECK_CHECK_H
#define COMPARE_CHECK_CHECK_H

#include "compare/check/rig.h"

typedef struct checker checker;

typedef struct {
    bool steps;
    bool calls;
    const bool *served; /* --use-port: a flag for each routine of the original; or NULL */

    /* If set, the check stops at the first divergence, and hands it over. Otherwise it goes on
     * while the port follows any car. */
    void (*examine)(const void *user, checker *work);
    const void *user;
} check_options;

/* `found` starts as all zeros, and shows progress in `steps` and `single_calls` meanwhile. */
void check_trace(const subject *parts, const check_options *options, const char *path,
                 outcome *found);

#endif
