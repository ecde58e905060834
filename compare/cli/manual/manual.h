/* The parts of the man page and of the bash completion that come from the command tables.
 * The rest of each is in tests/build/package/. */
#ifndef COMPARE_CLI_MANUAL_MANUAL_H
#define COMPARE_CLI_MANUAL_MANUAL_H

#include "compare/cli/command.h"

/* `commands` is NULL-ended. */
void manual_write_page(const command *const *commands, FILE *out);
void manual_write_completion(const command *const *commands, FILE *out);

#endif
