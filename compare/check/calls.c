/* The calls check: the port's routine gets what the original's had on entry. */
#include "compare/check/checker.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static side_result result_of(state_view view, const call_frame *exit)
{
    view.memory = exit->state;
    return (side_result){view, exit->args, exit->result};
}

static void judge(checker *work, const moment *now, routine_tally *tally)
{
    const bool agreed = checker_judge(work, now, &work->found->in_calls, &work->found->call_words);
    const bool compared = now->after[SIDE_PORT].state.words != NULL;
    tally->checked += compared;
    tally->skipped += !compared;
    tally->differing += !agreed;
}

void check_running_call(checker *work, const call_frame *entry, const call_frame *exit)
{
    rig *bench = &work->bench;
    const uint32_t ported = bench->port_routines[entry->routine];
    moment now = {.step = work->step,
                  .routine = program_routine(bench->parts->original, entry->routine),
                  .entry = entry,
                  .scope = entry->scope,
                  .before = rig_guest_view(bench, entry->state)};
    now.after[SIDE_ORIGINAL] = result_of(now.before, exit);
    if (ported != NO_ROUTINE) {
        pairing_copy(&bench->whole.guest_to_port, now.scope, entry->state,
                     port_memory(bench->caller));
        now.after[SIDE_PORT] = checker_call_port(work, ported, entry);
    }
    judge(work, &now, work->tallies[entry->routine]);
}

/* Each single call starts from step 0's words, so that none depends on the call before it. */
typedef struct {
    checker *work;
    uint32_t *first_guest_words;
    uint32_t guest_word_count;
    uint32_t *first_port_words;
    call_frame entry;
    call_frame exit;
} replay;

static void rewind_words(replay *run)
{
    rig *bench = &run->work->bench;
    memcpy(port_memory(bench->caller), run->first_port_words,
           port_memory_words(bench->caller) * sizeof(uint32_t));
    if (run->first_guest_words != NULL) {
        memcpy(bench->guest_words, run->first_guest_words,
               run->guest_word_count * sizeof(uint32_t));
    }
}

static run_status call_original(replay *run, uint32_t routine, moment *now, problem *why)
{
    rig *bench = &run->work->bench;
    call_frame_copy(&run->entry, now->entry);
    call_frame_resize(&run->entry, run->guest_word_count);
    memcpy(run->entry.state, bench->guest_words, run->guest_word_count * sizeof(uint32_t));
    run->entry.routine = routine;
    run->entry.scope = WHOLE_STATE;
    const run_status status = original_call(bench->guest, &run->entry, &run->exit, why);
    if (status != RUN_OK) {
        return status;
    }
    now->before = rig_guest_view(bench, run->entry.state);
    now->after[SIDE_ORIGINAL] = result_of(now->before, &run->exit);
    counters_add_call(&run->work->figures, routine);
    checker_audit(run->work, AUDIT_WRITTEN_PAGES, now->routine->name);
    original_rewind(bench->guest);
    return RUN_OK;
}

static bool check_signatures(const subject *parts, const signature *recorded, problem *why)
{
    const uint32_t bound = parts->original != NULL
                               ? program_find_routine(parts->original, recorded->name)
                               : NO_ROUTINE;
    const uint32_t ported = port_find_routine(parts->port, recorded->name);
    return (bound == NO_ROUTINE ||
            signatures_fit(recorded, "trace", program_routine(parts->original, bound), "profile",
                           why)) &&
           (ported == NO_ROUTINE ||
            signatures_fit(recorded, "trace", port_routine(parts->port, ported), "port", why));
}

static run_status replay_call(replay *run, const trace_call *call, problem *why)
{
    checker *work = run->work;
    const subject *parts = work->bench.parts;
    moment now = {.step = call->step,
                  .routine = &work->bench.header->routines[call->entry->routine],
                  .entry = call->entry,
                  .scope = WHOLE_STATE,
                  .before = rig_recording_view(&work->bench, call->entry->state)};
    routine_tally *tally = outcome_routine(work->found, now.routine->name);
    const uint32_t *after = call->exit->state;
    if (rig_follows_recording(&work->bench)) {
        now.after[SIDE_RECORDING] = result_of(now.before, call->exit);
    }
    rewind_words(run);
    rig_prepare(&work->bench, call->entry->state, work->bench.caller);
    checker_remember_port(work, work->bench.caller);
    work->step = call->step;
    if (parts->original != NULL) {
        const uint32_t bound = program_find_routine(parts->original, now.routine->name);
        if (bound == NO_ROUTINE) {
            tally->skipped++;
            return RUN_OK;
        }
        const run_status status = call_original(run, bound, &now, why);
        if (status != RUN_OK) {
            return status;
        }
        after = run->exit.state;
    }
    const uint32_t ported = port_find_routine(parts->port, now.routine->name);
    if (ported != NO_ROUTINE) {
        if (!port_check_call(work->bench.caller, ported, call->entry->args, why)) {
            return RUN_REFUSED;
        }
        now.after[SIDE_PORT] = checker_call_port(work, ported, call->entry);
    }
    judge(work, &now, tally);
    checker_audit_unported(work, WHOLE_STATE, now.before.memory, after);
    if (!trace_has_states(work->trace)) {
        counters_add_growth(&work->figures, now.before.memory, after);
    }
    return RUN_OK;
}

static bool replay_all(replay *run, problem *why)
{
    checker *work = run->work;
    outcome *found = work->found;
    for (uint32_t i = 0; i < work->bench.header->routine_count; i++) {
        if (!check_signatures(work->bench.parts, &work->bench.header->routines[i], why)) {
            return false;
        }
    }
    for (uint64_t number = 0; number < trace_call_count(work->trace); number++) {
        const bool diverged_before = found->in_calls.found;
        if (diverged_before && work->options->examine != NULL) {
            break;
        }
        trace_call call;
        if (!trace_read_call(work->trace, number, &call, why)) {
            return false;
        }
        const run_status status = replay_call(run, &call, why);
        if (status != RUN_OK) {
            problem_locate(why, "call %" PRIu64, number);
            outcome_stop(found, verdict_for(status), why);
            break;
        }
        if (found->in_calls.found && !diverged_before) {
            found->in_calls.stands_alone = true;
            found->in_calls.call_number = number;
        }
        found->single_calls++;
    }
    return true;
}

/* Inside a step, the steps check covers a routine that the port lacks. Here nothing does. */
static void note_skipped(outcome *found)
{
    for (uint32_t i = 0; i < found->routine_count; i++) {
        if (found->routines[i].skipped > 0) {
            outcome_add_gap(found,
                            "the calls of %s were not compared: the port or the profile lacks it",
                            found->routines[i].name);
        }
    }
}

void check_single_calls(checker *work)
{
    rig *bench = &work->bench;
    replay run = {.work = work};
    if (bench->guest != NULL) {
        run.guest_word_count = layout_word_count(original_layout(bench->guest));
        run.first_guest_words =
            duplicate(bench->guest_words, run.guest_word_count * sizeof(uint32_t));
    }
    run.first_port_words =
        duplicate(port_memory(bench->caller), port_memory_words(bench->caller) * sizeof(uint32_t));
    problem why;
    if (!replay_all(&run, &why)) {
        outcome_stop(work->found, VERDICT_ERROR, &why);
    }
    note_skipped(work->found);
    rewind_words(&run);
    work->suspect_entry = run.entry;
    work->suspect_exit = run.exit;
    free(run.first_port_words);
    free(run.first_guest_words);
}
