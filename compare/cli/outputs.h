/* The options that name a file to write. */
#ifndef COMPARE_CLI_OUTPUTS_H
#define COMPARE_CLI_OUTPUTS_H

#include "compare/cli/command.h"

/* Whether the path is "-". NULL is not. */
bool is_standard_output(const char *path);

/* Refuses "-", for a command that prints its results there. */
bool output_is_a_file(const invocation *typed, const option_spec *option, problem *why);

/* Refuses "-" beside --json, which must print one object and nothing else. */
bool output_spares_json(const invocation *typed, const option_spec *option, problem *why);

/* Refuses an output that would replace a file that the command reads, or one of podcheck's inputs
 * that is not of the output's kind (`extension`), as after `--junit *.podtrace`. */
bool output_spares_inputs(const invocation *typed, const option_spec *option, const char *extension,
                          problem *why);

#endif
