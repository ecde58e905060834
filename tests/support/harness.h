/* What end-to-end tests of podcheck share: a short race, edited copies of files, and --json. */
#ifndef TESTS_SUPPORT_HARNESS_H
#define TESTS_SUPPORT_HARNESS_H

#include "tests/support/run.h"

#include <jansson.h>

enum {
    SHUNT_STEPS = 40
};

/* Three cars with frail parts, of which car 1 runs into car 2: a race file, and its recording. */
const char *shunt_race(void);
const char *shunt_trace(void);

/* A copy of the stand-in's profile in which `old`, which must occur, has become `replacement`. */
const char *edited_profile(const char *name, const char *old, const char *replacement);

/* A copy of the stand-in, with the first use of a 32-bit constant changed. */
const char *edited_standin(const char *name, uint32_t constant, uint32_t replacement);

/* A sound copy of a trace's steps, with the lowest bit of one recorded word flipped. */
const char *flipped_trace(const char *name, const char *source, uint64_t step, int32_t car,
                          const char *field_name);

/* The object that a run printed. It lasts until the test program ends. */
json_t *printed_json(run_result result);

/* A member by its path, such as "races.0.first_divergence.step". It must exist. */
json_t *member(json_t *object, const char *path);
#define member_integer(object, path) json_integer_value(member(object, path))
#define member_text(object, path) json_string_value(member(object, path))

#endif
