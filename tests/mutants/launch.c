#include "tests/mutants/launch.h"

#include "emu/base/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    PROCESSOR_SECONDS = 5,
    CANNOT_RUN = 127
};

static _Noreturn void become(const char *const *arguments)
{
    execvp(arguments[0], (char *const *)arguments);
    perror(arguments[0]);
    _exit(CANNOT_RUN);
}

static bool succeeds(pid_t child)
{
    int status = 0;
    return child > 0 && waitpid(child, &status, 0) == child && status == 0;
}

bool launch(const char *const *arguments)
{
    const pid_t child = fork();
    if (child == 0) {
        become(arguments);
    }
    return succeeds(child);
}

static void confine(int output, uint32_t seconds)
{
    setrlimit(RLIMIT_CPU, &(struct rlimit){seconds, seconds + 1});
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    dup2(output, STDOUT_FILENO);
    dup2(open("/dev/null", O_WRONLY | O_CLOEXEC), STDERR_FILENO);
}

json_t *launch_for_json(const char *const *arguments)
{
    return launch_for_json_within(PROCESSOR_SECONDS, arguments);
}

json_t *launch_for_json_within(uint32_t seconds, const char *const *arguments)
{
    FILE *printed = tmpfile();
    if (printed == NULL) {
        return NULL;
    }
    const pid_t child = fork();
    if (child == 0) {
        confine(fileno(printed), seconds);
        become(arguments);
    }
    succeeds(child);
    json_t *object = fseek(printed, 0, SEEK_SET) == 0 ? json_loadf(printed, 0, NULL) : NULL;
    fclose(printed);
    return object;
}

json_t *race_member(json_t *printed, const char *key)
{
    json_t *found = json_object_get(json_array_get(json_object_get(printed, "races"), 0), key);
    return json_is_null(found) ? NULL : found;
}

const char *text_member(json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));
    return text != NULL ? text : "";
}

char *workshop_create(const char *parent, problem *why)
{
    char *folder = format_text("%s/mutants-XXXXXX", parent);
    if (mkdtemp(folder) == NULL) {
        problem_set(why, "%s: %s", parent, strerror(errno));
        free(folder);
        return NULL;
    }
    return folder;
}

void workshop_remove(char *folder)
{
    if (folder != NULL) {
        launch(ARGUMENTS("rm", "-rf", "--", folder));
    }
    free(folder);
}
