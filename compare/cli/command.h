/* A command, described as data, so that parsing and --help come from one place. */
#ifndef COMPARE_CLI_COMMAND_H
#define COMPARE_CLI_COMMAND_H

#include "emu/base/problem.h"

#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

typedef enum {
    STATUS_OK = 0,
    STATUS_DIVERGED = 1,
    STATUS_BAD_INPUT = 2,
    STATUS_INCOMPLETE = 3,
} exit_status;

/* An option is known by its address, so commands share one by listing it. */
typedef struct {
    const char *name;
    const char *value; /* what --help calls its value; NULL if it takes none */
    const char *help;
    char letter; /* or 0 */
    bool repeats;
} option_spec;

typedef struct {
    const option_spec *option;
    const char *value; /* "" if it takes none */
} given_option;

typedef struct {
    given_option *options; /* in the order typed */
    size_t option_count;
    char *const *operands;
    size_t operand_count;
} invocation;

#define ANY_NUMBER SIZE_MAX

typedef struct {
    const char *name;     /* "verify", or "trace info" */
    const char *operands; /* "[TRACE|DIR...]" */
    const char *summary;  /* one line */
    const char *details;  /* a paragraph for --help, or NULL */
    const char *example;
    const option_spec *const *options; /* NULL-ended */
    size_t min_operands;
    size_t max_operands;

    /* Unless it succeeds, whatever it leaves in `why` is printed as the error. */
    exit_status (*run)(const invocation *typed, problem *why);
} command;

/* `arguments` starts with the command's last word. */
exit_status command_run(const command *chosen, int count, char **arguments, problem *why);
void command_print_help(const command *chosen, FILE *out);

/* NULL if the option was not given. */
const char *option_value(const invocation *typed, const option_spec *option);
bool option_given(const invocation *typed, const option_spec *option);

/* The first of a NULL-ended list that was given, or NULL. */
const option_spec *option_given_among(const invocation *typed, const option_spec *const *options);

/* These leave `value` as it is if the option was not given. */
bool option_integer(const invocation *typed, const option_spec *option, int64_t low, int64_t high,
                    int64_t *value, problem *why);
bool option_choice(const invocation *typed, const option_spec *option, const char *const *choices,
                   uint32_t *value, problem *why);

extern const option_spec json_option;

#endif
