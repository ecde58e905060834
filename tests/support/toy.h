/* The toy original of tests/original/, built in the scratch folder at first use. */
#ifndef TESTS_SUPPORT_TOY_H
#define TESTS_SUPPORT_TOY_H

#include "emu/original/tools.h"

/* Writes toy.ini beside the toy with the first `from` replaced by `to`, and gives its path. */
const char *toy_profile(const char *from, const char *to);

/* With a level for this many cars, or with no level for 0. */
run_status toy_start(const program *toy, uint8_t cars, original **guest, problem *why);

#endif
