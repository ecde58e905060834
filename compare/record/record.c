#include "compare/record/record.h"

#include "compare/record/script.h"

#include <stdlib.h>

typedef struct {
    const record_def *def;
    record_totals *totals;
    script plot;
    rig bench;
    trace_writer *writer;
    uint32_t port_step;
    uint32_t *state;
    uint32_t *inputs;
    uint32_t *fed_words;
    uint32_t fed_count;
    bool *kept_routines;
    problem call_problem; /* from inside the emulator, where nothing can be returned */
} recorder;

static void keep_call(void *user, const call_frame *entry, const call_frame *exit)
{
    recorder *work = user;
    const trace_call call = {.step = work->totals->steps + 1, .entry = entry, .exit = exit};
    if (work->call_problem.text[0] == '\0' &&
        trace_add_call(work->writer, &call, &work->call_problem)) {
        work->totals->calls++;
    }
}

static bool watch_calls(recorder *work, problem *why)
{
    work->kept_routines =
        program_choose_routines(work->bench.parts->original, work->def->calls, why);
    if (work->kept_routines == NULL) {
        return fail_at(why, "--calls");
    }
    const call_observer observer = {
        .returned = keep_call, .user = work, .routines = work->kept_routines, .whole_state = true};
    original_observe(work->bench.guest, &observer);
    return true;
}

void trace_header_identify(trace_header *header, const program *source)
{
    const program_identity *identity = program_identify(source);
    header->source = RAN_ON_EMULATOR;
    header->engine = original_engine();
    header->image_name = identity->name;
    header->image_sha256 = identity->sha256;
    header->stand_in = identity->stand_in;
    header->control_word = identity->control_word;
}

signature *list_signatures(const program *source, uint32_t *count)
{
    *count = program_routine_count(source);
    signature *routines = allocate(*count, sizeof *routines);
    for (uint32_t i = 0; i < *count; i++) {
        routines[i] = *program_routine(source, i);
    }
    return routines;
}

static bool create_trace(recorder *work, problem *why)
{
    const subject *parts = work->bench.parts;
    const trace_header *plan = &work->plot.header;
    trace_header header = {.name = plan->name,
                           .about = plan->about,
                           .race_text = plan->race_text,
                           .rules = plan->rules,
                           .level = plan->level,
                           .level_size = plan->level_size,
                           .words = *runner_view(&work->bench).words,
                           .source = RAN_ON_PORT,
                           .engine = port_library_name(parts->port)};
    if (parts->original != NULL) {
        trace_header_identify(&header, parts->original);
        header.snapshot = plan->snapshot;
        header.snapshot_path = plan->snapshot_path;
    }
    signature *routines =
        work->def->calls != NULL ? list_signatures(parts->original, &header.routine_count) : NULL;
    header.routines = routines;
    work->writer = trace_create(work->def->output, &header, why);
    free(routines);
    return work->writer != NULL;
}

static bool prepare(recorder *work, problem *why)
{
    const subject *parts = work->bench.parts;
    const layout *words = runner_view(&work->bench).words;
    work->totals->cars = words->cars;
    work->state = allocate(layout_word_count(words), sizeof *work->state);
    work->fed_words = layout_fed_words(words, &work->fed_count);
    work->inputs = allocate(work->fed_count, sizeof *work->inputs);
    work->port_step = port_find_routine(parts->port, "step");
    if (parts->original == NULL && work->port_step == NO_ROUTINE) {
        return fail(why, "%s has no routine 'step'", port_library_name(parts->port));
    }
    return script_start(&work->plot, &work->bench, why) &&
           (work->def->calls == NULL || watch_calls(work, why)) && create_trace(work, why);
}

static void note_inputs(recorder *work)
{
    const state_view runner = runner_view(&work->bench);
    for (uint32_t i = 0; i < work->fed_count; i++) {
        work->inputs[i] = runner.memory[view_slot(runner, work->fed_words[i])];
    }
}

static bool keep_step(recorder *work, problem *why)
{
    if (work->def->calls != NULL) {
        return work->call_problem.text[0] == '\0' || fail(why, "%s", work->call_problem.text);
    }
    const state_view runner = runner_view(&work->bench);
    for (uint32_t word = 0, count = layout_word_count(runner.words); word < count; word++) {
        work->state[word] = runner.memory[view_slot(runner, word)];
    }
    return trace_add_step(work->writer, work->inputs, work->state, why);
}

static run_status take_step(recorder *work, problem *why)
{
    rig *bench = &work->bench;
    if (bench->guest == NULL) {
        port_call(bench->stepper, work->port_step, NULL);
        return RUN_OK;
    }
    return script_step_original(&work->plot, bench, work->totals->steps + 1, why);
}

static run_status run_to_end(recorder *work, problem *why)
{
    while (keep_step(work, why)) {
        bool ended = false;
        run_status status = script_feed(&work->plot, &work->bench, &ended, why);
        if (status != RUN_OK || ended) {
            return status;
        }
        note_inputs(work);
        status = take_step(work, why);
        if (status != RUN_OK) {
            return status;
        }
        work->totals->steps++;
    }
    return RUN_REFUSED;
}

static run_status record_all(recorder *work, const subject *parts, problem *why)
{
    if (!script_open(&work->plot, work->def->source, parts->game, why)) {
        return RUN_REFUSED;
    }
    if (work->def->rules != NULL && !script_choose_rules(&work->plot, work->def->rules, why)) {
        return RUN_REFUSED;
    }
    run_status status = script_open_rig(&work->plot, parts, &work->bench, why);
    if (status == RUN_OK) {
        status = prepare(work, why) ? run_to_end(work, why) : RUN_REFUSED;
    }
    if (status == RUN_OK && work->def->calls != NULL && work->totals->calls == 0) {
        problem_set(why, "%s: the race never calls %s", work->def->source, work->def->calls);
        return RUN_REFUSED;
    }
    return status;
}

run_status record_trace(const subject *parts, const record_def *def, record_totals *totals,
                        problem *why)
{
    *totals = (record_totals){0};
    recorder work = {.def = def, .totals = totals};
    run_status status = record_all(&work, parts, why);
    if (status != RUN_OK) {
        trace_abandon(work.writer);
    } else if (!trace_finish(work.writer, why)) {
        status = RUN_REFUSED;
    }
    free(work.kept_routines);
    free(work.fed_words);
    free(work.inputs);
    free(work.state);
    rig_close(&work.bench);
    script_close(&work.plot);
    return status;
}
