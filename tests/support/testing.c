#include "tests/support/testing.h"

#include "emu/base/memory.h"

#include <stdlib.h>
#include <string.h>

static void **kept;
static size_t kept_count;

void fail_test_at(const char *file, int line, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vprint_error(format, arguments);
    va_end(arguments);
    print_error("\n");
    _fail(file, line);
    abort();
}

void check_contains(const char *text, const char *part, bool expected, const char *file, int line)
{
    if (!text || (strstr(text, part) != NULL) != expected) {
        fail_test_at(file, line, "expected %s\"%s\" in:\n%s", expected ? "" : "no ", part,
                     text ? text : "(NULL)");
    }
}

static void free_kept(void)
{
    while (kept_count > 0) {
        free(kept[--kept_count]);
    }
    free(kept);
}

void *keep_until_exit(void *memory)
{
    if (kept_count == 0) {
        atexit(free_kept);
    }
    *APPEND(kept, kept_count) = memory;
    return memory;
}

const char *built_path(const char *name)
{
    const char *folder = getenv("PODCHECK_BUILD");
    return keep_until_exit(format_text("%s/%s", folder ? folder : "build", name));
}
