/* Finding executables and profiles in a folder. */
#include "emu/base/file.h"
#include "emu/base/path.h"
#include "emu/identify/identify.h"

#include <fts.h>
#include <stdlib.h>
#include <string.h>

static int compare_entries(const FTSENT **left, const FTSENT **right)
{
    return strcmp((*left)->fts_name, (*right)->fts_name);
}

void path_list_add(path_list *list, const char *path)
{
    *APPEND(list->paths, list->count) = duplicate_text(path);
}

void path_list_search(path_list *list, const char *folder, const char *extension, int32_t depth)
{
    char *roots[] = {duplicate_text(folder), NULL};
    FTS *walk = fts_open(roots, FTS_PHYSICAL | FTS_COMFOLLOW | FTS_NOCHDIR, compare_entries);
    for (FTSENT *entry = walk ? fts_read(walk) : NULL; entry; entry = fts_read(walk)) {
        if (entry->fts_info == FTS_D && entry->fts_level > depth) {
            (void)fts_set(walk, entry, FTS_SKIP);
        } else if ((entry->fts_info == FTS_F || entry->fts_info == FTS_SL) &&
                   path_has_extension(entry->fts_name, extension)) {
            path_list_add(list, entry->fts_path);
        }
    }
    if (walk) {
        (void)fts_close(walk);
    }
    free(roots[0]);
}

void path_list_free(path_list *list)
{
    for (size_t i = 0; i < list->count; i++) {
        free(list->paths[i]);
    }
    free((void *)list->paths);
    *list = (path_list){0};
}
