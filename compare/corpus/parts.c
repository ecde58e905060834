#include "compare/corpus/parts.h"

#include "compare/corpus/jobs.h"
#include "compare/output/terminal.h"
#include "emu/base/path.h"

/* A shorter part would not repay starting its guest. */
enum {
    FEWEST_KEY_FRAMES = 2
};

typedef struct {
    const subject *parts;
    const check_options *options;
    const char *path;
    uint64_t steps;
    uint32_t count;
    outcome *outcomes; /* shared with the workers */
    bool lost_a_worker;
} split;

static uint64_t boundary(const split *run, size_t part)
{
    const uint64_t even = run->steps * part / run->count;
    const uint64_t key_frame =
        (even + TRACE_KEY_INTERVAL / 2) / TRACE_KEY_INTERVAL * TRACE_KEY_INTERVAL;
    return part < run->count ? key_frame : run->steps;
}

static void check_part(void *user, size_t part)
{
    const split *run = user;
    check_options options = *run->options;
    options.first_step = boundary(run, part);
    options.last_step = boundary(run, part + 1);
    check_trace(run->parts, &options, run->path, &run->outcomes[part]);
}

static void part_finished(void *user, size_t part, const worker_death *death)
{
    split *run = user;
    (void)part;
    run->lost_a_worker = run->lost_a_worker || death != NULL;
}

static void show_progress(void *user)
{
    const split *run = user;
    uint64_t done = 0;
    for (uint32_t i = 0; i < run->count; i++) {
        done += run->outcomes[i].steps;
    }
    progress_show((double)done / (double)run->steps, path_name(run->path));
}

/* 0 for a trace that can't be read, or that has single calls too. */
static uint64_t steps_to_share(const char *path)
{
    problem ignored;
    trace_reader *trace = trace_open(path, &ignored);
    const uint64_t steps =
        trace != NULL && trace_call_count(trace) == 0 ? trace_step_count(trace) : 0;
    trace_close(trace);
    return steps;
}

static bool all_match(const split *run)
{
    bool matched = !run->lost_a_worker;
    for (uint32_t i = 0; i < run->count; i++) {
        matched = matched && run->outcomes[i].result == VERDICT_MATCH;
    }
    return matched;
}

static void add_part(outcome *sum, const outcome *part)
{
    sum->steps += part->steps;
    sum->step_words += part->step_words;
    sum->call_words += part->call_words;
    sum->recording_words += part->recording_words;
    for (uint32_t i = 0; i < part->counter_count; i++) {
        sum->counters[i].value += part->counters[i].value;
    }
    for (uint32_t i = 0; i < part->routine_count; i++) {
        sum->routines[i].checked += part->routines[i].checked;
        sum->routines[i].skipped += part->routines[i].skipped;
    }
}

bool check_in_parts(const subject *parts, const check_options *options, const char *path,
                    uint32_t workers, outcome *found)
{
    split run = {.parts = parts, .options = options, .path = path, .steps = steps_to_share(path)};
    const uint64_t most = run.steps / TRACE_KEY_INTERVAL / FEWEST_KEY_FRAMES;
    run.count = most < workers ? (uint32_t)most : workers;
    /* A run is known to pass each key frame only if it is compared with the recording. */
    if (run.count < 2 || parts->changes.count > 0 || !options->steps || options->served != NULL) {
        return false;
    }
    problem ignored;
    run.outcomes = shared_allocate(run.count * sizeof *run.outcomes, &ignored);
    const job_list jobs = {run.count, workers, &run, check_part, part_finished, show_progress};
    const bool matched = run.outcomes != NULL && jobs_run(&jobs, &ignored) && all_match(&run);
    for (uint32_t i = 0; matched && i < run.count; i++) {
        if (i == 0) {
            *found = run.outcomes[0];
        } else {
            add_part(found, &run.outcomes[i]);
        }
    }
    shared_free(run.outcomes, run.count * sizeof *run.outcomes);
    return matched;
}
