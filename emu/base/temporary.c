#include "emu/base/temporary.h"

#include "emu/base/memory.h"
#include "emu/base/path.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define DESCRIPTOR_FOLDER "/proc/self/fd"

/* Every file that has a temporary name. It changes only while signals are held. */
static temporary *named_files;

static void remove_named_files(void)
{
    for (const temporary *file = named_files; file; file = file->next) {
        if (file->owner == getpid()) {
            unlink(file->path);
        }
    }
}

static void end_by_signal(int number)
{
    remove_named_files();
    signal(number, SIG_DFL);
    raise(number);
}

static void arrange_removal(void)
{
    static const int endings[] = {SIGHUP, SIGINT, SIGQUIT, SIGPIPE, SIGTERM, SIGXCPU, SIGXFSZ};
    static bool is_arranged;
    if (is_arranged) {
        return;
    }
    is_arranged = true;
    atexit(remove_named_files);
    for (size_t i = 0; i < COUNT_OF(endings); i++) {
        struct sigaction current;
        if (sigaction(endings[i], NULL, &current) == 0 && current.sa_handler == SIG_DFL) {
            signal(endings[i], end_by_signal);
        }
    }
}

static sigset_t hold_signals(void)
{
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &before);
    return before;
}

static void release_signals(const sigset_t *before)
{
    sigprocmask(SIG_SETMASK, before, NULL);
}

/* Links the open file at `path`, or creates it there if none is open. */
static bool claim(temporary *file, const char *path)
{
    if (file->descriptor < 0) {
        file->descriptor = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        return file->descriptor >= 0;
    }
    char self[32];
    snprintf(self, sizeof self, DESCRIPTOR_FOLDER "/%d", file->descriptor);
    return linkat(AT_FDCWD, self, AT_FDCWD, path, AT_SYMLINK_FOLLOW) == 0;
}

static bool take_name(temporary *file, const char *destination)
{
    const sigset_t before = hold_signals();
    char *folder = path_folder(destination);
    int error = EEXIST;
    file->owner = getpid();
    for (uint32_t attempt = 0; error == EEXIST; attempt++) {
        char *path = format_text("%s/.podcheck-%d-%u.tmp", folder, file->owner, attempt);
        error = claim(file, path) ? 0 : errno;
        if (error) {
            free(path);
        } else {
            file->path = path;
            file->next = named_files;
            named_files = file;
        }
    }
    free(folder);
    release_signals(&before);
    errno = error;
    return error == 0;
}

static void forget_name(temporary *file)
{
    const sigset_t before = hold_signals();
    for (temporary **link = &named_files; *link; link = &(*link)->next) {
        if (*link == file) {
            *link = file->next;
            break;
        }
    }
    release_signals(&before);
    free(file->path);
    file->path = NULL;
}

bool temporary_open_named(temporary *file, const char *destination)
{
    *file = (temporary){.descriptor = -1};
    arrange_removal();
    return take_name(file, destination);
}

bool temporary_open(temporary *file, const char *destination)
{
    *file = (temporary){.descriptor = -1};
    if (access(DESCRIPTOR_FOLDER, X_OK) == 0) {
        char *folder = path_folder(destination);
        file->descriptor = open(folder, O_WRONLY | O_TMPFILE | O_CLOEXEC, 0666);
        free(folder);
    }
    return file->descriptor >= 0 || temporary_open_named(file, destination);
}

bool temporary_publish(temporary *file, const char *destination)
{
    if (fsync(file->descriptor) != 0 && errno != EINVAL) {
        return false;
    }
    /* A link cannot replace a file, so a nameless one needs a name for a moment. */
    arrange_removal();
    if ((!file->path && !take_name(file, destination)) || rename(file->path, destination) != 0) {
        return false;
    }
    forget_name(file);
    return true;
}

void temporary_close(temporary *file)
{
    if (file->path) {
        unlink(file->path);
        forget_name(file);
    }
    if (file->descriptor >= 0) {
        close(file->descriptor);
    }
}
