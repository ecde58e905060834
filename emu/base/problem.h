/* One error message, carried back to whoever prints it. */
#ifndef EMU_BASE_PROBLEM_H
#define EMU_BASE_PROBLEM_H

#include <stdbool.h>

#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))

/* Reads "place: cause", and then the cure if there is one. */
typedef struct {
    char text[1024];
} problem;

void problem_set(problem *why, const char *format, ...) PRINTF_LIKE(2);

/* Puts "place: " in front of the message. */
void problem_locate(problem *why, const char *format, ...) PRINTF_LIKE(2);

void problem_append(problem *why, const char *format, ...) PRINTF_LIKE(2);

/* For `return fail(why, ...)` and `return fail_at(why, ...)`. */
#define fail(...) (problem_set(__VA_ARGS__), false)
#define fail_at(...) (problem_locate(__VA_ARGS__), false)

#endif
