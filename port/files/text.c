/* The files' strings: a length, then masked bytes of Windows-1252. */
#include "cursor.h"

#include <string.h>

enum {
    REPLACEMENT = 0xFFFD
};

pod_text pod_read_text(pod_cursor *in)
{
    pod_text text = {0};
    const uint8_t *stored = in->contents->bytes + in->position;
    pod_skip(in, pod_bytes_left(in) > 0 ? 1U + stored[0] : 1U);
    if (!in->failed) {
        text.length = stored[0];
        for (size_t i = 0; i < text.length; i++) {
            text.bytes[i] = (uint8_t)(stored[1 + i] ^ ~i);
        }
    }
    return text;
}

/* Files made by fans hold stray bytes after a zero. */
static size_t visible_length(const pod_text *text)
{
    const uint8_t *zero = memchr(text->bytes, 0, text->length);
    return zero ? (size_t)(zero - text->bytes) : text->length;
}

bool pod_text_is(const pod_text *text, const char *upper_case)
{
    const size_t length = visible_length(text);
    if (length != strlen(upper_case)) {
        return false;
    }
    for (size_t i = 0; i < length; i++) {
        const int letter = text->bytes[i];
        if ((letter >= 'a' && letter <= 'z' ? letter - 'a' + 'A' : letter) != upper_case[i]) {
            return false;
        }
    }
    return true;
}

bool pod_read_presence(pod_cursor *in)
{
    const pod_text name = pod_read_text(in);
    if (in->failed || pod_text_is(&name, "NEANT")) {
        return false;
    }
    return name.length > 0 || !pod_reads_as(in, POD_EMPTY_NAME_IS_ABSENT);
}

/* Control characters are replaced, so that a name is safe to print. */
static uint32_t code_point(uint8_t byte)
{
    static const uint16_t from_0x80[32] = {
        0x20AC, 0xFFFD, 0x201A, 0x0192, 0x201E, 0x2026, 0x2020, 0x2021, 0x02C6, 0x2030, 0x0160,
        0x2039, 0x0152, 0xFFFD, 0x017D, 0xFFFD, 0xFFFD, 0x2018, 0x2019, 0x201C, 0x201D, 0x2022,
        0x2013, 0x2014, 0x02DC, 0x2122, 0x0161, 0x203A, 0x0153, 0xFFFD, 0x017E, 0x0178};
    if (byte < 0x20 || byte == 0x7F) {
        return REPLACEMENT;
    }
    return byte >= 0x80 && byte < 0xA0 ? from_0x80[byte - 0x80] : byte;
}

static char *put_utf8(char *to, uint32_t point)
{
    if (point < 0x80) {
        *to++ = (char)point;
        return to;
    }
    if (point < 0x800) {
        *to++ = (char)(0xC0 | point >> 6);
    } else {
        *to++ = (char)(0xE0 | point >> 12);
        *to++ = (char)(0x80 | (point >> 6 & 0x3F));
    }
    *to++ = (char)(0x80 | (point & 0x3F));
    return to;
}

void pod_read_name(pod_cursor *in, char name[POD_NAME_SIZE])
{
    const pod_text text = pod_read_text(in);
    const size_t length = visible_length(&text);
    for (size_t i = 0; i < length; i++) {
        name = put_utf8(name, code_point(text.bytes[i]));
    }
    *name = '\0';
}
