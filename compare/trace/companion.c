#include "compare/trace/companion.h"

#include "emu/base/file.h"
#include "emu/base/path.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define COMPANION_MAX_BYTES ((size_t)UINT32_MAX)

char *companion_path(const char *trace_path, const char *name)
{
    const int folder_length = (int)(path_name(trace_path) - trace_path);
    return format_text("%.*s%s", folder_length, trace_path, name);
}

static bool check_same(const buffer *wanted, const char *path, problem *why)
{
    buffer present = {0};
    if (!file_read(path, COMPANION_MAX_BYTES, &present, why)) {
        return false;
    }
    const bool same =
        present.size == wanted->size && memcmp(present.bytes, wanted->bytes, present.size) == 0;
    buffer_free(&present);
    return same ||
           fail(why, "%s: another snapshot has this name. Write the trace to another folder", path);
}

/* Like the snapshot itself, the copy is for its owner's eyes. */
static bool write_private(const buffer *contents, const char *path, problem *why)
{
    output *file = output_open(path, why);
    if (!file) {
        return false;
    }
    output_keep_private(file);
    fwrite(contents->bytes, 1, contents->size, output_stream(file));
    return output_commit(file, why);
}

static bool copy(const char *source, const char *path, problem *why)
{
    buffer contents = {0};
    const bool copied = file_read(source, COMPANION_MAX_BYTES, &contents, why) &&
                        (file_exists(path) ? check_same(&contents, path, why)
                                           : write_private(&contents, path, why));
    buffer_free(&contents);
    return copied;
}

bool companion_bring(const char *source, const char *trace_path, problem *why)
{
    char *path = companion_path(trace_path, path_name(source));
    const bool brought = path_same_file(source, path) ||
                         linkat(AT_FDCWD, source, AT_FDCWD, path, AT_SYMLINK_FOLLOW) == 0 ||
                         copy(source, path, why);
    free(path);
    return brought;
}
