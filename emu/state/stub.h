/* The words that record the calls of a compared stub, as notes/profiles.md defines them. */
#ifndef EMU_STATE_STUB_H
#define EMU_STATE_STUB_H

#include "emu/state/layout.h"

#include <stdio.h>

enum {
    STUB_CALLS,
    STUB_DIGEST,
    STUB_FIRST_ARGUMENT
};

static inline uint32_t stub_digest_add(uint32_t digest, uint32_t argument)
{
    return (digest ^ argument) * UINT32_C(16777619);
}

/* Its name is the part after the stub's own: "calls", "digest" or "arg0". */
static inline field stub_word_field(uint32_t word)
{
    if (word == STUB_DIGEST) {
        return (field){.name = "digest", .unit = UNIT_BITS, .bits = 32};
    }
    field made = {.name = "calls", .unit = UNIT_INTEGER, .bits = 32, .is_signed = true};
    if (word >= STUB_FIRST_ARGUMENT) {
        (void)snprintf(made.name, sizeof made.name, "arg%u", word - STUB_FIRST_ARGUMENT);
    }
    return made;
}

#endif
