/* One long trace on several cores. Each worker starts at a key frame and must end on the next
 * worker's, so together they prove what one free run would. */
#ifndef COMPARE_CORPUS_PARTS_H
#define COMPARE_CORPUS_PARTS_H

#include "compare/check/check.h"

/* Fills in `found` if the trace can be split and every part matches. Otherwise it gives false and
 * leaves `found` alone: only one whole run can tell how far the port follows each car. */
bool check_in_parts(const subject *parts, const check_options *options, const char *path,
                    uint32_t workers, outcome *found);

#endif
