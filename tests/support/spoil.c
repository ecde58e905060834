#include "tests/support/spoil.h"

#include "emu/base/memory.h"
#include "podphys/types.h"

#include <string.h>

static int32_t wild_word(rng *source)
{
    static const int32_t edges[] = {0, 1, -1, POD_ONE, INT32_MIN, INT32_MIN + 1, INT32_MAX};
    if (rng_below(source, 2)) {
        return edges[rng_below(source, COUNT_OF(edges))];
    }
    const int32_t most = INT32_MAX >> rng_below(source, 31);
    return rng_between(source, -most, most);
}

void spoil(void *words, size_t size, uint32_t rarity, rng *source)
{
    for (size_t at = 0; at < size; at += sizeof(int32_t)) {
        if (rng_below(source, rarity) == 0) {
            const int32_t word = wild_word(source);
            memcpy((char *)words + at, &word, sizeof word);
        }
    }
}
