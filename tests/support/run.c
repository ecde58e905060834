#include "tests/support/run.h"

#include "tests/support/scratch.h"

#include <fcntl.h>
#include <spawn.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static pid_t start(const char *const *arguments, const char *out_path, const char *err_path)
{
    const int flags = O_WRONLY | O_CREAT | O_TRUNC;
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, out_path, flags, 0600);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, err_path, flags, 0600);
    pid_t child = 0;
    const int error =
        posix_spawnp(&child, arguments[0], &actions, NULL, (char *const *)arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    if (error) {
        fail_msg("cannot run %s: %s", arguments[0], strerror(error));
    }
    return child;
}

run_result run_arguments(const char *const *arguments)
{
    const char *out_path = scratch_path(".stdout");
    const char *err_path = scratch_path(".stderr");
    const pid_t child = start(arguments, out_path, err_path);
    int status = 0;
    assert_int_equal(waitpid(child, &status, 0), child);
    const run_result result = {
        .status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
        .out = contents_of(out_path, NULL),
        .err = contents_of(err_path, NULL),
    };
    unlink(out_path);
    unlink(err_path);
    return result;
}

void check_status(run_result result, int expected, const char *file, int line)
{
    if (result.status != expected) {
        fail_test_at(file, line, "expected status %d, got %d\nstderr:\n%s\nstdout:\n%s", expected,
                     result.status, result.err, result.out);
    }
}
