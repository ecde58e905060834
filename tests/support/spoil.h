/* Garbage, for tests that any state is safe to step. */
#ifndef TESTS_SUPPORT_SPOIL_H
#define TESTS_SUPPORT_SPOIL_H

#include "emu/base/random.h"

#include <stddef.h>

/* Replaces about one word in `rarity`: half with 0 or an extreme, and half with any size. */
void spoil(void *words, size_t size, uint32_t rarity, rng *source);

#endif
