/* Mutated bytes are seldom JSON, so a fuzzer would test only Jansson. These edits keep it JSON. */
#ifndef TESTS_PARSERS_TARGETS_JSON_EDITS_H
#define TESTS_PARSERS_TARGETS_JSON_EDITS_H

#include "tests/parsers/targets/target.h"

/* Each edit is three words: which value, what to do to it, and a number. The caller frees the
 * result. */
char *edit_json(const char *text, span edits);

#endif
