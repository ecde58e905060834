#include "cursor.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    FIRST_OFFSET = 8 /* after the file's size and the count of offsets */
};

void pod_enter(pod_cursor *in, const char *section)
{
    if (!in->failed) {
        in->section = section;
        in->decorative = false;
    }
}

void pod_enter_decoration(pod_cursor *in, const char *section)
{
    if (!in->failed) {
        in->section = section;
        in->decorative = true;
    }
}

POD_PRINTF(2, 0)
static pod_error describe(const pod_cursor *in, const char *format, va_list arguments)
{
    pod_error cause;
    pod_error whole;
    vsnprintf(cause.text, sizeof cause.text, format, arguments);
    pod_fail(&whole, "%s, offset 0x%zX: %s", in->section, pod_offset_of(in->contents, in->field),
             cause.text);
    return whole;
}

void pod_reject(pod_cursor *in, const char *format, ...)
{
    if (in->failed) {
        return;
    }
    va_list arguments;
    va_start(arguments, format);
    in->error = describe(in, format, arguments);
    va_end(arguments);
    in->failed = true;
}

void pod_remark(pod_cursor *in, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const pod_error warning = describe(in, format, arguments);
    va_end(arguments);
    pod_warn(&in->warnings, "%s", warning.text);
}

bool pod_reads_as(pod_cursor *in, pod_reading reading)
{
    if (!in->failed) {
        in->asked |= reading;
    }
    return (in->readings & reading) != 0;
}

size_t pod_part_position(const pod_cursor *in, size_t number)
{
    const size_t entry = FIRST_OFFSET + number * POD_WORD_BYTES;
    if (entry + POD_WORD_BYTES > in->contents->size) {
        return SIZE_MAX;
    }
    return pod_position_of(in->contents, pod_load_word(in->contents->bytes + entry));
}

void pod_seek_part(pod_cursor *in, size_t number)
{
    if (in->failed) {
        return;
    }
    const size_t position = pod_part_position(in, number);
    if (position > in->contents->size) {
        pod_enter(in, "header");
        in->field = FIRST_OFFSET + number * POD_WORD_BYTES;
        pod_reject(in, "entry %zu of the offsets points beyond the end of the file", number);
        return;
    }
    in->position = position;
}

size_t pod_bytes_left(const pod_cursor *in)
{
    return in->contents->size - in->position;
}

void pod_skip(pod_cursor *in, size_t size)
{
    if (in->failed) {
        return;
    }
    in->field = in->position;
    if (size > pod_bytes_left(in)) {
        pod_reject(in, "%zu bytes are needed, but the file ends after %zu", size,
                   pod_bytes_left(in));
        return;
    }
    in->position += size;
}

void pod_skip_words(pod_cursor *in, size_t count)
{
    pod_skip(in, count * POD_WORD_BYTES);
}

int32_t pod_read_word(pod_cursor *in)
{
    pod_skip_words(in, 1);
    return in->failed ? 0 : (int32_t)pod_load_word(in->contents->bytes + in->field);
}

pod_vec pod_read_vec(pod_cursor *in)
{
    pod_vec vec;
    vec.x = pod_read_word(in);
    vec.y = pod_read_word(in);
    vec.z = pod_read_word(in);
    return vec;
}

size_t pod_count_fits(pod_cursor *in, int64_t count, size_t item_bytes, const char *items)
{
    if (count < 0 || (item_bytes > 0 && (uint64_t)count > pod_bytes_left(in) / item_bytes)) {
        pod_reject(in, "a count of %lld %s does not fit in the %zu bytes that are left",
                   (long long)count, items, pod_bytes_left(in));
    }
    return in->failed ? 0 : (size_t)count;
}

size_t pod_read_count(pod_cursor *in, size_t item_bytes, const char *items)
{
    return pod_count_fits(in, pod_read_word(in), item_bytes, items);
}

size_t pod_skip_list(pod_cursor *in, size_t item_bytes, const char *items)
{
    const size_t count = pod_read_count(in, item_bytes, items);
    pod_skip(in, count * item_bytes);
    return count;
}

uint32_t pod_read_index(pod_cursor *in, size_t count, const char *item)
{
    const int32_t index = pod_read_word(in);
    if (index < 0 || (size_t)index >= count) {
        pod_reject(in, "%s index %d is outside a list of %zu", item, index, count);
        return 0;
    }
    return (uint32_t)index;
}

void *pod_allocate(pod_cursor *in, size_t count, size_t size)
{
    void *items = calloc(count > 0 ? count : 1, size);
    if (!items) {
        pod_reject(in, "out of memory");
    }
    return items;
}

void *pod_reserve(pod_cursor *in, void *items, size_t *capacity, size_t needed, size_t size)
{
    if (needed <= *capacity) {
        return items;
    }
    const size_t larger = needed + *capacity / 2;
    void *moved = realloc(items, larger * size);
    if (!moved) {
        pod_reject(in, "out of memory");
        return items;
    }
    *capacity = larger;
    return moved;
}
