/* The nearest name to a mistyped one. */
#ifndef EMU_BASE_SUGGEST_H
#define EMU_BASE_SUGGEST_H

#include "emu/base/problem.h"

#include <stddef.h>

/* Start from {.typed = text}, and offer each valid name, which must outlive this. */
typedef struct {
    const char *typed;
    const char *best;
    size_t distance;
} suggestion;

void suggestion_offer(suggestion *nearest, const char *name);

/* Adds ". Did you mean 'NAME'?" to the message, if a name was near enough. */
void suggestion_append(const suggestion *nearest, problem *why);

#endif
