/* Builds the hashed grids through which items are found by place. */
#ifndef PODPHYS_LEVEL_INDEX_H
#define PODPHYS_LEVEL_INDEX_H

#include "shapes.h"

typedef pod_footprint pod_footprint_finder(const void *items, int32_t number);

/* Gives an index's words, for the caller to free, or NULL if memory ran out. Time and memory grow
 * in step with `count`, whatever the items' sizes. */
int32_t *pod_index_build(const void *items, int32_t count, pod_footprint_finder *footprint);

/* Of words whose count of buckets is sound. */
static inline pod_index pod_index_view(const int32_t *words)
{
    const int32_t *start = words + INDEX_HEADER_WORDS;
    return (pod_index){words[0], words[1], start, start + words[1] + 1};
}

static inline int32_t pod_index_word_count(const int32_t *words)
{
    const pod_index index = pod_index_view(words);
    return INDEX_HEADER_WORDS + index.buckets + 1 + index.start[index.buckets];
}

#endif
