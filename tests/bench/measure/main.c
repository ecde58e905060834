/* measure PROGRAM [ARGUMENT...]: runs it with its output discarded, and prints the seconds that it
 * took and its peak resident memory in KiB. Fails if the program does. */
#include "tests/bench/clock.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

int main(int count, char **arguments)
{
    if (count < 2) {
        fputs("usage: measure PROGRAM [ARGUMENT...]\n", stderr);
        return EXIT_FAILURE;
    }
    const double began = seconds_now();
    const pid_t child = fork();
    if (child == 0) {
        if (freopen("/dev/null", "w", stdout) != NULL) {
            execv(arguments[1], arguments + 1);
        }
        perror(arguments[1]);
        _exit(EXIT_FAILURE);
    }
    int status = 0;
    struct rusage usage;
    if (child < 0 || wait4(child, &status, 0, &usage) < 0 || status != 0) {
        fprintf(stderr, "measure: %s failed\n", arguments[1]);
        return EXIT_FAILURE;
    }
    printf("%.6f %ld\n", seconds_now() - began, usage.ru_maxrss);
    return EXIT_SUCCESS;
}
