#include "emu/base/problem.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

/* Messages quote users' text, which must not drive the terminal. */
static void mask_control_characters(char *text)
{
    for (unsigned char *at = (unsigned char *)text; *at; at++) {
        if (at[0] == 0xC2 && at[1] >= 0x80 && at[1] <= 0x9F) { /* C1 controls, in UTF-8 */
            at[0] = '?';
            at[1] = '?';
        } else if ((*at < ' ' && *at != '\n' && *at != '\t') || *at == 0x7F) {
            *at = '?';
        }
    }
}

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
    mask_control_characters(message->text + used);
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
