/* The checks that the level's builder and its reader share. */
#ifndef PODPHYS_LEVEL_CHECK_H
#define PODPHYS_LEVEL_CHECK_H

#include "../error/error.h"
#include "layout.h"

bool pod_check_count(int32_t section, int64_t count, pod_error *error);

/* Checks the header's settings, and the items of every section but the indexes. `items` has the
 * first item of each section, and the header their numbers. */
bool pod_check_contents(const pod_level_header *header, const void *const items[SECTIONS],
                        pod_error *error);

#endif
