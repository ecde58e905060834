/* A file that takes the place of another once it is complete, and otherwise vanishes. */
#ifndef EMU_BASE_TEMPORARY_H
#define EMU_BASE_TEMPORARY_H

#include <stdbool.h>

/* Must not move between temporary_open and temporary_close. For use by one thread. */
typedef struct temporary {
    int descriptor;
    char *path; /* NULL while the file has no name */
    int owner;  /* the process that removes it; a forked child must not */
    struct temporary *next;
} temporary;

/* These set errno when they fail. The file has no name, so that even a kill leaves nothing,
 * unless the file system cannot do that: then temporary_open_named does the work. */
bool temporary_open(temporary *file, const char *destination);

/* The name is removed at exit, and on the signals that ask a program to end. */
bool temporary_open_named(temporary *file, const char *destination);

bool temporary_publish(temporary *file, const char *destination);
void temporary_close(temporary *file);

#endif
