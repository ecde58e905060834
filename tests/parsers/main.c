/* libFuzzer's entry points. $PARSER picks the target. With $SEEDS, the program only writes that
 * target's seeds into the folder. */
#include "tests/parsers/targets/target.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* NOLINTBEGIN(readability-identifier-naming, readability-non-const-parameter) */
int LLVMFuzzerInitialize(int *count, char ***arguments);
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

static const target *const targets[] = {
    &pe_target,       &trace_target,   &snapshot_target, &log_target,
    &minidump_target, &profile_target, &symbols_target,  &race_target,
    &ghost_target,    &vehicle_target, &circuit_target,
};

static const target *chosen;
static size_t accepted;

/* A target that never gets past its parser's first check shows here. */
static void print_accepted(void)
{
    fprintf(stderr, "stat::accepted: %zu\n", accepted);
}

int LLVMFuzzerInitialize(int *count, char ***arguments)
{
    (void)count;
    (void)arguments;
    const char *name = getenv("PARSER");
    for (size_t i = 0; name && i < COUNT_OF(targets); i++) {
        if (strcmp(name, targets[i]->name) == 0) {
            chosen = targets[i];
        }
    }
    if (!chosen) {
        fputs("Set PARSER to one of:", stderr);
        for (size_t i = 0; i < COUNT_OF(targets); i++) {
            fprintf(stderr, " %s", targets[i]->name);
        }
        fputs("\n", stderr);
        exit(2);
    }
    if (getenv("SEEDS")) {
        chosen->seed();
        exit(0);
    }
    atexit(print_accepted);
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    accepted += chosen->parse((span){bytes, size});
    return 0;
}
/* NOLINTEND(readability-identifier-naming, readability-non-const-parameter) */
