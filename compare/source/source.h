/* Where in its source a port did something, from its debug information alone. */
#ifndef COMPARE_SOURCE_SOURCE_H
#define COMPARE_SOURCE_SOURCE_H

#include "compare/port/port.h"

typedef struct {
    char file[512]; /* "" if it is not known */
    uint32_t line;
    char function[96];
    char text[200]; /* of the line, if the file can be read */
} source_line;

typedef struct {
    bool stored;        /* whether the port wrote the word at all */
    bool whole_routine; /* `blamed` is the routine's first line, as no store of its own is known */
    source_line blamed; /* the store, as the routine sees it; without one, the routine itself */
    source_line store;  /* the store itself, where that is inside another routine of the port */
    char breakpoint[128]; /* what gdb calls the routine */
    char wrapper[128];    /* what lies between the adapter and the routine, or "" */
    problem missing;      /* why there is no line, or "" */
} port_blame;

/* Runs a call on the port's present state, and finds the last store to `word`: up to four bytes in
 * the port's memory or in a buffer of `args`, or NULL for the result. The state and the buffers are
 * left as they were. */
void blame_port(port *running, uint32_t routine, call_arg *args, const void *word,
                uint32_t word_size, port_blame *blame);

#endif
