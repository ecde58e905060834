/* Weighs the evidence, and lists the instructions. */
#include "emu/base/memory.h"
#include "emu/flow/evidence.h"

#include <math.h>
#include <stdlib.h>

typedef struct {
    uint32_t step; /* the most suspect of its runs */
    float score;
} candidate;

static const float kind_weight[] = {[DOES_NOTHING] = 0,    [DOES_COPY] = -1.5F, [DOES_CONSTANT] = 0,
                                    [DOES_ARITHMETIC] = 0, [DOES_COMPARE] = 0,  [DOES_BRANCH] = 0,
                                    [DOES_JUMP] = -2,      [DOES_CALL] = -2,    [DOES_RETURN] = -2};

static float score_of(const evidence *found, const effects *does, int wrong_count)
{
    const float reached = (float)__builtin_popcountll(found->reaches) / (float)wrong_count;
    return kind_weight[does->kind] + 4 * reached - 4 * found->assurance - log1pf(found->distance);
}

static int by_score(const void *left, const void *right)
{
    const candidate *a = left, *b = right;
    if (a->score != b->score) {
        return a->score < b->score ? 1 : -1;
    }
    return a->step < b->step ? 1 : -1;
}

static flow_role role_of(const evidence *found)
{
    if (found->wrote) {
        return ROLE_WROTE;
    }
    return found->feeds != 0 ? ROLE_FED : ROLE_DECIDED;
}

flow_suspect *flow_blame(const flow *log, const flow_query *query, size_t *count, bool *wrote)
{
    flow_graph graph;
    graph_build(&graph, log, query->span);
    evidence *steps = gather_evidence(&graph, query);
    const int wrong_count = query->wrong_count > 64 ? 64
                            : query->wrong_count    ? (int)query->wrong_count
                                                    : 1;
    address_table numbers = {0};
    candidate *listed = NULL;
    *count = 0;
    *wrote = false;
    for (uint32_t step = 1; step <= graph.last; step++) {
        const effects *does = graph.events[step - 1].does;
        const evidence *found = &steps[step];
        *wrote = *wrote || found->wrote;
        if (found->reaches == 0 || (found->cleared && !found->leaked && !found->wrote)) {
            continue;
        }
        const candidate run = {step, score_of(found, does, wrong_count)};
        const uint32_t number = table_get(&numbers, does->address);
        if (number == 0) {
            *APPEND(listed, *count) = run;
            table_set(&numbers, does->address, (uint32_t)*count);
        } else if (run.score > listed[number - 1].score) {
            listed[number - 1] = run;
        }
    }
    if (*count > 0) {
        qsort(listed, *count, sizeof *listed, by_score);
    }
    flow_suspect *suspects = allocate(*count, sizeof *suspects);
    for (size_t i = 0; i < *count; i++) {
        suspects[i] = describe_event(log, query->span.first + listed[i].step - 1,
                                     role_of(&steps[listed[i].step]));
    }
    free(listed);
    table_free(&numbers);
    free(steps);
    graph_free(&graph);
    return suspects;
}
