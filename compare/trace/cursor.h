/* The numbers in a chunk's contents, and reading them without passing their end. */
#ifndef COMPARE_TRACE_CURSOR_H
#define COMPARE_TRACE_CURSOR_H

#include "emu/base/bytes.h"
#include "emu/base/memory.h"

typedef struct {
    const uint8_t *at;
    size_t left;
    bool overran; /* stays set, so that one check can follow several reads */
} cursor;

/* NULL past the end. */
static inline const uint8_t *take_bytes(cursor *in, uint64_t size)
{
    if (in->overran || size > in->left) {
        in->overran = true;
        return NULL;
    }
    const uint8_t *bytes = in->at;
    in->at += size;
    in->left -= (size_t)size;
    return bytes;
}

/* 0 past the end. */
static inline uint32_t take_u32(cursor *in)
{
    const uint8_t *bytes = take_bytes(in, sizeof(uint32_t));
    return bytes ? load_u32(bytes) : 0;
}

static inline uint64_t take_u64(cursor *in)
{
    const uint8_t *bytes = take_bytes(in, sizeof(uint64_t));
    return bytes ? load_u64(bytes) : 0;
}

static inline void put_u64(buffer *to, uint64_t value)
{
    buffer_add_u32(to, (uint32_t)value);
    buffer_add_u32(to, (uint32_t)(value >> 32));
}

/* 0, -1, 1, -2... become 0, 1, 2, 3..., so that a small difference has zeros for high bytes. */
static inline uint32_t zigzag(uint32_t difference)
{
    return difference << 1 ^ (0U - (difference >> 31));
}

static inline uint32_t unzigzag(uint32_t coded)
{
    return coded >> 1 ^ (0U - (coded & 1));
}

#endif
