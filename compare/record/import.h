/* Makes a trace from the log of an instrumented copy. */
#ifndef COMPARE_RECORD_IMPORT_H
#define COMPARE_RECORD_IMPORT_H

#include "compare/record/record.h"

typedef struct {
    const char *log;
    const char *race; /* gives the port its level; or NULL */
    const char *game; /* as for race_load_in_game */
    const char *output;
    const char *snapshot; /* beside the output; NULL if the profile reaches step 0 by itself */
} import_def;

typedef enum {
    IMPORT_ENDED_EARLY,
    IMPORT_CONTROL_WORD,
    IMPORT_UNFED_CHANGE,
    IMPORT_CALL_LEFT_OUT,
    IMPORT_NO_LEVEL,
    IMPORT_WARNING_KINDS
} import_warning;

typedef struct {
    record_totals totals;
    problem warnings[IMPORT_WARNING_KINDS]; /* the first of each kind, or empty */
} import_report;

run_status import_log(const program *source, const import_def *def, import_report *report,
                      problem *why);

#endif
