/* Every command. main.c lists them in the order that --help shows. */
#ifndef COMPARE_CLI_COMMANDS_H
#define COMPARE_CLI_COMMANDS_H

#include "compare/cli/command.h"

#endif
