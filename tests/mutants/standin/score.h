/* What became of the stand-in's mutants, and whether bisect met its targets. */
#ifndef TESTS_MUTANTS_STANDIN_SCORE_H
#define TESTS_MUTANTS_STANDIN_SCORE_H

#include "emu/base/problem.h"
#include "tests/mutants/standin/change.h"

enum {
    SCORE_FIRST_FEW = 10
};

typedef enum {
    FATE_EQUIVALENT, /* on these traces */
    FATE_STRAYED,    /* no word of state differs, but memory outside the state changed */
    FATE_FAULTED,    /* or ran away, before any word differed */
    FATE_DIVERGED,
    FATES,
} fate;

typedef struct {
    change made;
    fate end;
    const char *trace; /* the last that was run */
    uint32_t listed;
    uint32_t rank; /* of the changed instruction, from 1; 0 if it is not listed */
    bool remedied; /* one of bisect's experiments succeeded, on whichever instruction */
    char routine[64];
    problem trouble;
} mutant;

/* Prints the table, and gives whether every target is met. */
bool score_report(const mutant *mutants, size_t count);

#endif
