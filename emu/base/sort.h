/* Sorting 32-bit words, the lowest first. */
#ifndef EMU_BASE_SORT_H
#define EMU_BASE_SORT_H

#include <stdint.h>
#include <stdlib.h>

/* For qsort and bsearch. */
static inline int compare_words(const void *a, const void *b)
{
    const uint32_t first = *(const uint32_t *)a;
    const uint32_t second = *(const uint32_t *)b;
    return (first > second) - (first < second);
}

/* `words` may be NULL if there are none. */
static inline void sort_words(uint32_t *words, size_t count)
{
    if (count > 0) {
        qsort(words, count, sizeof *words, compare_words);
    }
}

#endif
