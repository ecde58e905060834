#include "emu/base/path.h"

#include "emu/base/memory.h"

#include <dirent.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

const char *path_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

/* From the last dot, or "". A dot that starts the name does not count. */
static const char *extension_of(const char *path)
{
    const char *name = path_name(path);
    const char *dot = strrchr(name, '.');
    return dot && dot != name ? dot : name + strlen(name);
}

char *path_stem(const char *path)
{
    const char *name = path_name(path);
    return format_text("%.*s", (int)(extension_of(path) - name), name);
}

char *path_folder(const char *path)
{
    const int length = (int)(path_name(path) - path);
    if (length == 0) {
        return duplicate_text(".");
    }
    return format_text("%.*s", length > 1 ? length - 1 : 1, path);
}

bool path_has_extension(const char *path, const char *extension)
{
    return strcasecmp(extension_of(path), extension) == 0;
}

/* Lowers ASCII, and the accented letters of Latin-1, which in UTF-8 follow the byte 0xC3. */
static uint8_t lower_byte(const char *name, size_t at)
{
    const uint8_t byte = (uint8_t)name[at];
    const bool is_accented =
        at > 0 && name[at - 1] == '\xC3' && byte >= 0x80 && byte <= 0x9E && byte != 0x97;
    return is_accented || (byte >= 'A' && byte <= 'Z') ? (uint8_t)(byte + 0x20) : byte;
}

static bool same_but_for_case(const char *a, const char *b)
{
    size_t at = 0;
    while (a[at] != '\0' && lower_byte(a, at) == lower_byte(b, at)) {
        at++;
    }
    return a[at] == '\0' && b[at] == '\0';
}

/* Respells the last name in `path`, if exactly one file differs from it only in letter case. */
static void match_letter_case(char *path)
{
    if (access(path, F_OK) == 0) {
        return;
    }
    char *folder = path_folder(path);
    DIR *listing = opendir(folder);
    free(folder);
    if (!listing) {
        return;
    }
    char *name = path + (path_name(path) - path);
    struct dirent match = {0};
    size_t matches = 0;
    for (const struct dirent *entry = readdir(listing); entry; entry = readdir(listing)) {
        if (same_but_for_case(entry->d_name, name)) {
            memcpy(match.d_name, entry->d_name, strlen(name));
            matches++;
        }
    }
    closedir(listing);
    if (matches == 1) {
        memcpy(name, match.d_name, strlen(name) + 1);
    }
}

char *path_beside(const char *file, const char *typed)
{
    const bool is_absolute = typed[0] == '/' || typed[0] == '\\';
    const int folder_length = is_absolute ? 0 : (int)(path_name(file) - file);
    char *path = format_text("%.*s%s", folder_length, file, typed);
    for (char *at = path + folder_length; *at; at++) {
        if (*at == '/' || *at == '\\') {
            *at = '\0';
            match_letter_case(path);
            *at = '/';
        }
    }
    match_letter_case(path);
    return path;
}

bool path_same_file(const char *a, const char *b)
{
    struct stat first;
    struct stat second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && S_ISREG(first.st_mode) &&
           first.st_dev == second.st_dev && first.st_ino == second.st_ino;
}
