/* Making room for a jump at a routine's entry, by moving its first instructions elsewhere. */
#ifndef EMU_INSTRUMENT_DETOUR_H
#define EMU_INSTRUMENT_DETOUR_H

#include "emu/base/memory.h"
#include "emu/pe/pe.h"

enum {
    JUMP_BYTES = 5,
    OPCODE_CALL = 0xE8,
    OPCODE_JUMP = 0xE9,
};

/* Bytes that will be loaded at `address`. */
typedef struct {
    uint32_t address;
    buffer contents;
} placed_bytes;

static inline uint32_t placed_end(const placed_bytes *code)
{
    return code->address + (uint32_t)code->contents.size;
}

/* Adds an opcode and the 32-bit distance to `target`. */
void placed_add_branch(placed_bytes *code, uint8_t opcode, uint32_t target);

/* One flag for each byte of the image: whether a branch or a stored address leads to it. The
 * caller frees it. */
bool *detour_find_targets(const pe_image *image);

/* Adds the instructions that a jump at `entry` displaces, and a jump back to those after them. */
bool detour_displace(const pe_image *image, const bool *targets, uint32_t entry, placed_bytes *code,
                     problem *why);

#endif
