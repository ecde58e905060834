/* Text files as editors save them. */
#ifndef EMU_BASE_TEXT_H
#define EMU_BASE_TEXT_H

#include "emu/base/memory.h"

enum {
    TEXT_MAX_BYTES = 16 << 20
};

/* Turns UTF-8, UTF-16 or Windows-1252, with any line ends and with or without a byte-order mark,
 * into NUL-ended UTF-8 with \n. Refuses binary data. The caller frees the result. */
char *text_decode(const uint8_t *bytes, size_t size, problem *why);
char *text_read(const char *path, problem *why);

/* Cuts white space from both ends, in place. */
char *text_trim(char *text);

/* Cuts the next non-empty, trimmed item off `*rest`, in place. NULL after the last. */
char *text_next_item(char **rest, const char *separators);

#endif
