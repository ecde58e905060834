/* A folder for a test program's files: made at first use, and removed when the program ends.
 * The paths last as long, and are not to be freed. */
#ifndef TESTS_SUPPORT_SCRATCH_H
#define TESTS_SUPPORT_SCRATCH_H

#include <stddef.h>

const char *scratch_folder(void);
const char *scratch_path(const char *name);

/* These write the file, with any folders in `name`, and give its path. */
const char *scratch_write(const char *name, const void *bytes, size_t size);
const char *scratch_text(const char *name, const char *text);

/* A copy of a text file in which the first `old`, which must occur, has become `replacement`. */
const char *scratch_edited(const char *name, const char *source, const char *old,
                           const char *replacement);

/* The contents of any file, with a NUL after them. Not to be freed. `size` may be NULL. */
char *contents_of(const char *path, size_t *size);

#endif
