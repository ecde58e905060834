#include "compare/check/playback.h"

#include <stdlib.h>
#include <string.h>

uint32_t *list_fed_words(const layout *words, uint32_t *count)
{
    uint32_t *listed = allocate(layout_word_count(words), sizeof *listed);
    *count = 0;
    for (uint32_t word = 0; word < layout_word_count(words); word++) {
        if (layout_field_of(words, word)->fed) {
            listed[(*count)++] = word;
        }
    }
    return listed;
}

bool playback_open(playback *tape, trace_reader *trace, uint64_t first, problem *why)
{
    const layout *words = &trace_header_of(trace)->words;
    *tape = (playback){.trace = trace, .step = first, .word_count = layout_word_count(words)};
    tape->before = allocate(tape->word_count, sizeof *tape->before);
    tape->fed_words = list_fed_words(words, &tape->fed_count);
    trace_step step;
    if (!trace_read_step(trace, first, &step, why)) {
        return false;
    }
    tape->after = step.state;
    return true;
}

bool playback_advance(playback *tape, problem *why)
{
    memcpy(tape->before, tape->after, tape->word_count * sizeof *tape->before);
    trace_step step;
    if (!trace_read_step(tape->trace, tape->step + 1, &step, why)) {
        return false;
    }
    for (uint32_t i = 0; i < tape->fed_count; i++) {
        tape->before[tape->fed_words[i]] = step.inputs[i];
    }
    tape->step++;
    tape->after = step.state;
    return true;
}

void playback_close(playback *tape)
{
    free(tape->before);
    free(tape->fed_words);
    *tape = (playback){0};
}
