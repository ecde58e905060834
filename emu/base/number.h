/* Numbers as people type them. Messages give the cause; the caller adds the place. */
#ifndef EMU_BASE_NUMBER_H
#define EMU_BASE_NUMBER_H

#include "emu/base/problem.h"

#include <stdint.h>

/* -12, 0x4D4E5F, 004D4E5Fh, 2,000,000, 2_000_000 or 2 000 000. A leading 0 is not octal. */
bool parse_integer(const char *text, int64_t low, int64_t high, int64_t *value, problem *why);

/* Any integer that fits 32 bits, signed or not. */
bool parse_word(const char *text, uint32_t *word, problem *why);

/* 1.5, 1,5 or 1e3. What could be read two ways, such as 1,200, is refused. */
bool parse_real(const char *text, double low, double high, double *value, problem *why);

/* yes, no, true, false, on, off, 1 or 0. */
bool parse_switch(const char *text, bool *value, problem *why);

/* One of a NULL-ended list, in any letter case. The message lists them. */
bool parse_choice(const char *text, const char *const *choices, uint32_t *index, problem *why);

typedef struct {
    char text[32];
} number_text;

number_text with_commas(uint64_t value);  /* 1,200 */
number_text fixed_as_text(uint32_t word); /* 16.16, in the fewest digits that identify it */

typedef struct {
    char text[64];
} counted_text;

/* "1 step", "1,200 steps": for a short noun whose plural ends in an added s. */
counted_text counted(uint64_t count, const char *noun);

#endif
