/* Reads a file's data in order, and never past its end. The first failure sticks: later reads give
 * zeros, so a layout is written without a check at each field. */
#ifndef PODPHYS_FILES_CURSOR_H
#define PODPHYS_FILES_CURSOR_H

#include "container.h"
#include "warnings.h"

enum {
    POD_WORD_BYTES = 4,
    POD_VEC_BYTES = 12,
    POD_MATRIX_BYTES = 36,
};

/* Where the sources disagree. Each names the less likely reading. */
typedef enum {
    POD_EMPTY_NAME_IS_ABSENT = 1 << 0,
    POD_GOURAUD_HAS_TEXTURES = 1 << 1,
    POD_ONE_SHADOW = 1 << 2,
    POD_SINGLE_WORD_MACROS = 1 << 3,
    POD_NO_LIGHT_LIST = 1 << 4,
    POD_SPRITES_LACK_TEXTURES = 1 << 5,
    POD_ENTRIES_ROUND_DOWN = 1 << 6,
    POD_TAIL_AFTER_ABSENT_GATES = 1 << 7,
    POD_READING_SETS = 1 << 8
} pod_reading;

typedef struct {
    const pod_contents *contents;
    int32_t variant;
    size_t position;
    size_t field; /* where the last read began */
    const char *section;
    bool decorative;          /* the physics needs nothing from this section */
    unsigned readings, asked; /* sets of pod_reading: those in force, and those that mattered */
    bool failed;
    pod_error error;
    pod_warnings warnings;
} pod_cursor;

/* A str, decoded but still in Windows-1252. */
typedef struct {
    uint8_t length;
    uint8_t bytes[255];
} pod_text;

void pod_enter(pod_cursor *in, const char *section);
void pod_enter_decoration(pod_cursor *in, const char *section);

/* Both name the section and the offset of the last field read. */
void pod_reject(pod_cursor *in, const char *format, ...) POD_PRINTF(2, 3);
void pod_remark(pod_cursor *in, const char *format, ...) POD_PRINTF(2, 3);

/* Whether that reading is in force. Asking makes pod_try_readings try it both ways. */
bool pod_reads_as(pod_cursor *in, pod_reading reading);

/* Where the header's offset of that number points. It may lie beyond the data. */
size_t pod_part_position(const pod_cursor *in, size_t number);
void pod_seek_part(pod_cursor *in, size_t number);

size_t pod_bytes_left(const pod_cursor *in);
void pod_skip(pod_cursor *in, size_t size);
void pod_skip_words(pod_cursor *in, size_t count);
int32_t pod_read_word(pod_cursor *in);
pod_vec pod_read_vec(pod_cursor *in);

/* A count of items of at least `item_bytes` each, which must fit in the rest of the file. */
size_t pod_read_count(pod_cursor *in, size_t item_bytes, const char *items);
size_t pod_count_fits(pod_cursor *in, int64_t count, size_t item_bytes, const char *items);
size_t pod_skip_list(pod_cursor *in, size_t item_bytes, const char *items); /* gives the count */
uint32_t pod_read_index(pod_cursor *in, size_t count, const char *item);

/* For loops: whether item `i` of `count` is still to be read. */
static inline bool pod_more(const pod_cursor *in, size_t i, size_t count)
{
    return i < count && !in->failed;
}

/* Zeroed. NULL only if the cursor has failed. */
void *pod_allocate(pod_cursor *in, size_t count, size_t size);

/* Makes room for `needed` items. On failure the array is given back as it was. */
void *pod_reserve(pod_cursor *in, void *items, size_t *capacity, size_t needed, size_t size);

pod_text pod_read_text(pod_cursor *in);
bool pod_text_is(const pod_text *text, const char *upper_case);
void pod_read_name(pod_cursor *in, char name[POD_NAME_SIZE]);

/* Reads the name of an optional section, and says whether the section follows. */
bool pod_read_presence(pod_cursor *in);

#endif
