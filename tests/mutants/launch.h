/* Runs the compiler and podcheck for the programs that plant faults. */
#ifndef TESTS_MUTANTS_LAUNCH_H
#define TESTS_MUTANTS_LAUNCH_H

#include "emu/base/problem.h"

#include <jansson.h>
#include <stdint.h>

/* The NULL-ended list starts with the program. Gives whether it ended with status 0. */
bool launch(const char *const *arguments);

/* The object that podcheck prints, or NULL. Its messages are dropped, as the object repeats them.
 * A planted fault may loop for ever, so each process gets a few seconds of processor time. */
json_t *launch_for_json(const char *const *arguments);
json_t *launch_for_json_within(uint32_t seconds, const char *const *arguments);

#define ARGUMENTS(...) ((const char *const[]){__VA_ARGS__, NULL})

/* Of the first race in podcheck's object. NULL if it is missing or null. */
json_t *race_member(json_t *printed, const char *key);

/* "" if there is no such text. */
const char *text_member(json_t *object, const char *key);

/* A new folder inside `parent`, and its removal with all that it holds. The second frees. */
char *workshop_create(const char *parent, problem *why);
void workshop_remove(char *folder);

#endif
