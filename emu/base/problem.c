#include "emu/base/problem.h"

#include "emu/base/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

/* Ends a full message with "...", between two characters. */
static void mark_as_cut(problem *message)
{
    size_t end = sizeof message->text - sizeof "...";
    while (end > 0 && ((unsigned char)message->text[end] & 0xC0) == 0x80) {
        end--;
    }
    memcpy(message->text + end, "...", sizeof "...");
}

__attribute__((format(printf, 2, 0))) static void add(problem *message, const char *format,
                                                      va_list arguments)
{
    const size_t used = strlen(message->text);
    const size_t room = sizeof message->text - used;
    if ((size_t)vsnprintf(message->text + used, room, format, arguments) >= room) {
        mark_as_cut(message);
    }
    /* Messages quote users' text. */
    text_mask_controls(message->text + used, '?', "\n\t");
}

/* Each function works on a copy, so that an argument may be the message itself. */

void problem_set(problem *why, const char *format, ...)
{
    problem message = {""};
    va_list arguments;
    va_start(arguments, format);
    add(&message, format, arguments);
    va_end(arguments);
    *why = message;
}

void problem_locate(problem *why, const char *format, ...)
{
    problem place = {""};
    va_list arguments;
    va_start(arguments, format);
    add(&place, format, arguments);
    va_end(arguments);
    problem_set(why, "%s: %s", place.text, why->text);
}

void problem_append(problem *why, const char *format, ...)
{
    problem message = *why;
    va_list arguments;
    va_start(arguments, format);
    add(&message, format, arguments);
    va_end(arguments);
    *why = message;
}
