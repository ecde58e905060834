/* The divergent step or single call, run again with every instruction logged and every inner call
 * checked. */
#ifndef COMPARE_BISECT_CULPRIT_H
#define COMPARE_BISECT_CULPRIT_H

#include "compare/bisect/bisect.h"

/* The innermost call whose outputs differ from the port's. If none does, the outermost call. */
typedef struct {
    checker *work;
    blame *result;
    flow *log;
    call_frame entry;
    call_frame exit;
    flow_span span;
    flow_span outer_span;
    flow_span *cleared;
    size_t cleared_count;
    uint32_t *port_entry; /* the port's memory as that call found it */
    uint32_t *port_exit;
    call_frame port_args; /* as the port left them, with its result */
} culprit;

/* Fills in the result's call and callers. Free it also after a failure. */
bool culprit_find(culprit *found, checker *work, blame *result, problem *why);
void culprit_free(culprit *found);

const signature *culprit_routine(const culprit *found);

/* Whether an outcome of the original's, for the culprit's entry, is what the port gave. */
bool culprit_port_agrees(const culprit *found, const call_frame *exit);

bool frames_agree(const call_frame *a, const call_frame *b);

/* Each adds its part to the result. */
void explain_original(const culprit *found);
void explain_port(const culprit *found);
void list_unrecorded_inputs(const culprit *found);
void look_for_causes(const culprit *found);

#endif
