/* Runs a program, without a shell and with no input, and captures what it does. */
#ifndef TESTS_SUPPORT_RUN_H
#define TESTS_SUPPORT_RUN_H

#include "tests/support/testing.h"

/* The texts last until the test program ends, and are not to be freed. */
typedef struct {
    int status; /* 128 plus the signal, if one ended the program */
    const char *out;
    const char *err;
} run_result;

/* The NULL-ended list starts with the program: a path, or a name to look for in PATH. */
run_result run_arguments(const char *const *arguments);

#define run_program(...) run_arguments((const char *const[]){__VA_ARGS__, NULL})
#define run_podcheck(...) run_program(built_path("podcheck"), __VA_ARGS__)

/* Shows the program's output if the status is another. */
void check_status(run_result result, int expected, const char *file, int line);
#define assert_status(result, expected) check_status(result, expected, __FILE__, __LINE__)

#endif
