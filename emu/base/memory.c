#include "emu/base/memory.h"

#include "emu/base/bytes.h"
#include "emu/base/fatal.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#if __has_include(<sanitizer/asan_interface.h>)
#include <sanitizer/asan_interface.h>
#else
#define ASAN_POISON_MEMORY_REGION(bytes, size) ((void)(bytes), (void)(size))
#define ASAN_UNPOISON_MEMORY_REGION(bytes, size) ((void)(bytes), (void)(size))
#endif

enum {
    GUARD_BYTES = 256
};

_Noreturn void out_of_memory(void)
{
    give_up("out of memory");
}

static void *checked(void *memory)
{
    if (!memory) {
        out_of_memory();
    }
    return memory;
}

void *allocate(size_t count, size_t size)
{
    return checked(calloc(count ? count : 1, size ? size : 1));
}

void *duplicate(const void *bytes, size_t size)
{
    void *copy = allocate(size, 1);
    return size ? memcpy(copy, bytes, size) : copy;
}

char *duplicate_text(const char *text)
{
    return checked(strdup(text));
}

char *format_text(const char *format, ...)
{
    char *text = NULL;
    va_list arguments;
    va_start(arguments, format);
    const int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    return checked(length < 0 ? NULL : text);
}

/* Lets AddressSanitizer see an overrun that stays within the spare room after new bytes. */
static uint8_t *hand_out(uint8_t *bytes, size_t size, size_t spare)
{
    const size_t guarded = spare < GUARD_BYTES ? spare : GUARD_BYTES;
    ASAN_UNPOISON_MEMORY_REGION(bytes, size);
    ASAN_POISON_MEMORY_REGION(bytes + size, guarded);
    return bytes;
}

void *grow_array(void *items, size_t count, size_t size)
{
    /* The capacity is always a power of two, so it need not be stored. */
    const bool is_full = (count & (count - 1)) == 0;
    if (is_full) {
        items = checked(reallocarray(items, count ? 2 * count : 1, size));
    }
    const bool has_spare = ((count + 1) & count) != 0;
    memset(hand_out((uint8_t *)items + count * size, size, has_spare ? size : 0), 0, size);
    return items;
}

static uint8_t *extend_unset(buffer *to, size_t size)
{
    if (size > SIZE_MAX / 2 - to->size) {
        out_of_memory();
    }
    const size_t needed = to->size + size;
    if (!to->bytes || needed > to->capacity) {
        const size_t doubled = to->capacity ? 2 * to->capacity : 64;
        to->capacity = needed > doubled ? needed : doubled;
        to->bytes = checked(realloc(to->bytes, to->capacity));
    }
    to->size = needed;
    return hand_out(to->bytes + needed - size, size, to->capacity - needed);
}

uint8_t *buffer_extend(buffer *to, size_t size)
{
    return memset(extend_unset(to, size), 0, size);
}

void buffer_add(buffer *to, const void *bytes, size_t size)
{
    if (size) {
        memcpy(extend_unset(to, size), bytes, size);
    }
}

void buffer_add_u32(buffer *to, uint32_t value)
{
    store_u32(extend_unset(to, sizeof value), value);
}

void buffer_free(buffer *owned)
{
    free(owned->bytes);
    *owned = (buffer){0};
}
