#ifndef PODPHYS_LEVEL_INDEX_H
#define PODPHYS_LEVEL_INDEX_H

#include "shapes.h"

/* Gives an index's words, for the caller to free, or NULL if memory ran out. Time and memory grow
 * in step with `count`, whatever the items' sizes. */
int32_t *pod_index_build(const pod_footprint *items, int32_t count, int32_t *word_count);

#endif
