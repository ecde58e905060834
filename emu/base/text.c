#include "emu/base/text.h"

#include "emu/base/file.h"

#include <ctype.h>
#include <iconv.h>
#include <stdlib.h>
#include <string.h>

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"
#define NO_BREAK_SPACE "\xC2\xA0"

enum {
    DOS_END_OF_FILE = 0x1A
};

static bool starts_with(const void *bytes, size_t size, const char *prefix)
{
    return size >= strlen(prefix) && memcmp(bytes, prefix, strlen(prefix)) == 0;
}

/* The encoding that the first bytes give away, or NULL. */
static const char *evident_encoding(const uint8_t *bytes, size_t size)
{
    if (starts_with(bytes, size, BYTE_ORDER_MARK)) {
        return "UTF-8";
    }
    const bool has_two_units = size >= 4;
    if (starts_with(bytes, size, "\xFF\xFE") || (has_two_units && !bytes[1] && !bytes[3])) {
        return "UTF-16LE";
    }
    if (starts_with(bytes, size, "\xFE\xFF") || (has_two_units && !bytes[0] && !bytes[2])) {
        return "UTF-16BE";
    }
    return NULL;
}

static bool convert(const char *encoding, const uint8_t *bytes, size_t size, buffer *utf8)
{
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1) {
        return false;
    }
    utf8->size = 0;
    char *from = (char *)bytes;
    bool advanced = true;
    while (size > 0 && advanced) {
        char chunk[4096];
        char *to = chunk;
        size_t room = sizeof chunk;
        iconv(converter, &from, &size, &to, &room);
        buffer_add(utf8, chunk, sizeof chunk - room);
        advanced = room < sizeof chunk;
    }
    iconv_close(converter);
    return size == 0;
}

/* Leaves a NUL-ended text with \n line ends, and without the marks at its start and end. */
static bool normalise(buffer *text, problem *why)
{
    if (text->size > 0 && text->bytes[text->size - 1] == DOS_END_OF_FILE) {
        text->size--;
    }
    const size_t size = text->size;
    buffer_extend(text, 1);
    uint8_t *to = text->bytes;
    uint32_t line = 1;
    size_t at = starts_with(text->bytes, size, BYTE_ORDER_MARK) ? strlen(BYTE_ORDER_MARK) : 0;
    for (; at < size; at++) {
        uint8_t byte = text->bytes[at];
        if (byte < ' ' && !isspace(byte)) {
            return fail(why, "this is not a text file: line %u holds the byte 0x%02X", line, byte);
        }
        if (byte == '\r') {
            at += text->bytes[at + 1] == '\n';
            byte = '\n';
        }
        line += byte == '\n';
        *to++ = byte;
    }
    *to = '\0';
    return true;
}

static bool convert_any(const uint8_t *bytes, size_t size, buffer *utf8, problem *why)
{
    const char *encoding = evident_encoding(bytes, size);
    if (encoding) {
        return convert(encoding, bytes, size, utf8) ||
               fail(why, "this is not a text file, or its %s is damaged", encoding);
    }
    return convert("UTF-8", bytes, size, utf8) || convert("WINDOWS-1252", bytes, size, utf8) ||
           fail(why, "this is not a text file in UTF-8, UTF-16 or Windows-1252");
}

char *text_decode(const uint8_t *bytes, size_t size, problem *why)
{
    buffer text = {0};
    if (!convert_any(bytes, size, &text, why) || !normalise(&text, why)) {
        buffer_free(&text);
    }
    return (char *)text.bytes;
}

char *text_read(const char *path, problem *why)
{
    buffer contents;
    if (!file_read(path, TEXT_MAX_BYTES, &contents, why)) {
        return NULL;
    }
    char *text = text_decode(contents.bytes, contents.size, why);
    buffer_free(&contents);
    if (!text) {
        problem_locate(why, "%s", path);
    }
    return text;
}

/* Text pasted from a web page brings no-break spaces with it. */
static bool is_no_break_space(const char *at)
{
    return strncmp(at, NO_BREAK_SPACE, 2) == 0;
}

char *text_trim(char *text)
{
    while (isspace((unsigned char)*text) || is_no_break_space(text)) {
        text += is_no_break_space(text) ? 2 : 1;
    }
    size_t length = strlen(text);
    for (;;) {
        if (length >= 1 && isspace((unsigned char)text[length - 1])) {
            length -= 1;
        } else if (length >= 2 && is_no_break_space(text + length - 2)) {
            length -= 2;
        } else {
            text[length] = '\0';
            return text;
        }
    }
}

char *text_next_item(char **rest, const char *separators)
{
    while (*rest) {
        char *item = text_trim(strsep(rest, separators));
        if (*item) {
            return item;
        }
    }
    return NULL;
}

size_t control_character_length(const char *text)
{
    const uint8_t first = (uint8_t)text[0];
    if (first == 0xC2) {
        return (uint8_t)text[1] >= 0x80 && (uint8_t)text[1] <= 0x9F ? 2 : 0;
    }
    return (first > 0 && first < ' ') || first == 0x7F ? 1 : 0;
}

bool text_has_control(const char *text)
{
    while (*text && control_character_length(text) == 0) {
        text++;
    }
    return *text != '\0';
}

char *text_mask_controls(char *text, char mask, const char *kept)
{
    char *to = text;
    for (const char *at = text; *at;) {
        const size_t length = control_character_length(at);
        if (length > 0 && !strchr(kept, *at)) {
            *to++ = mask;
            at += length;
        } else {
            *to++ = *at++;
        }
    }
    *to = '\0';
    return text;
}

void buffer_add_text(buffer *to, const char *text)
{
    buffer_add(to, text, strlen(text) + 1);
    to->size--;
}

void text_list_add(text_list *list, const char *text)
{
    *APPEND(list->items, list->count) = duplicate_text(text);
}

void text_list_free(text_list *list)
{
    for (size_t i = 0; i < list->count; i++) {
        free(list->items[i]);
    }
    free((void *)list->items);
    *list = (text_list){0};
}
