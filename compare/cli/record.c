#include "compare/record/record.h"

#include "compare/cli/commands.h"
#include "compare/cli/subject_options.h"
#include "compare/output/json.h"
#include "emu/base/path.h"

#include <stdlib.h>
#include <string.h>

static const option_spec output_option = {
    .name = "output",
    .letter = 'o',
    .value = "TRACE",
    .help = "where to write (default: the race's name, in this folder)"};
static const option_spec calls_option = {.name = "calls",
                                         .value = "ROUTINE,...",
                                         .help = "keep these routines' single calls, and no steps"};

static char *output_path(const invocation *typed, bool with_original)
{
    if (option_given(typed, &output_option)) {
        return duplicate_text(option_value(typed, &output_option));
    }
    /* Only a plain recording of a race file takes the plain name, so nothing else replaces one. */
    const char *source = typed->operands[0];
    const char *suffix = path_has_extension(source, TRACE_EXTENSION) ? "-again" : "";
    if (!with_original || option_given(typed, &calls_option)) {
        suffix = with_original ? "-calls" : "-simulated";
    }
    char *stem = path_stem(source);
    char *path = format_text("%s%s%s", stem, suffix, TRACE_EXTENSION);
    free(stem);
    return path;
}

static void report(const invocation *typed, const subject *parts, const char *path,
                   const record_totals *totals)
{
    const char *name = parts->original != NULL ? program_identify(parts->original)->name : NULL;
    if (option_given(typed, &json_option)) {
        print_json(json_pack("{s:o, s:s?, s:i, s:o, s:o}", "trace", json_text(path), "original",
                             name, "cars", (int)totals->cars, "steps", json_count(totals->steps),
                             "single_calls", json_count(totals->calls)));
        return;
    }
    printf("%s: ", path);
    if (totals->calls > 0) {
        printf("%s single calls from ", with_commas(totals->calls).text);
    }
    printf("%s steps of %u cars, ", with_commas(totals->steps).text, totals->cars);
    if (name != NULL) {
        printf("recorded (original: %s)\n", name);
    } else {
        printf("simulated by the port alone\n");
    }
}

static exit_status make_trace(const invocation *typed, bool with_original, problem *why)
{
    if (!output_spares_inputs(typed, &output_option, TRACE_EXTENSION, why)) {
        return STATUS_BAD_INPUT;
    }
    subject parts;
    char *path = output_path(typed, with_original);
    const record_def def = {
        .source = typed->operands[0], .output = path, .calls = option_value(typed, &calls_option)};
    record_totals totals = {0};
    const run_status status = subject_open(&parts, typed, with_original, why)
                                  ? record_trace(&parts, &def, &totals, why)
                                  : RUN_REFUSED;
    if (status == RUN_OK && strcmp(path, "-") != 0) {
        report(typed, &parts, path, &totals);
    }
    free(path);
    subject_close(&parts);
    return status_of_run(status);
}

static exit_status run_record(const invocation *typed, problem *why)
{
    return make_trace(typed, true, why);
}

static exit_status run_simulate(const invocation *typed, problem *why)
{
    return make_trace(typed, false, why);
}

const command record_command = {
    .name = "record",
    .operands = "RACE|TRACE",
    .summary = "Make a trace from the emulated original",
    .details = "A race file is driven by its drivers. A trace's level and inputs are run again.",
    .example = "podcheck record traces/oval-pack.race -o pack.podtrace",
    .options = (const option_spec *const[]){&output_option, &calls_option, ORIGINAL_OPTIONS,
                                            SETTING_OPTIONS, &json_option, NULL},
    .min_operands = 1,
    .max_operands = 1,
    .run = run_record,
};

const command simulate_command = {
    .name = "simulate",
    .operands = "RACE|TRACE",
    .summary = "Make a trace from the port alone",
    .details =
        "The trace is marked as the port's own, and never counts as a recording of the original.",
    .example = "podcheck simulate traces/oval-pack.race -o mine.podtrace",
    .options = (const option_spec *const[]){&output_option, &port_option, SETTING_OPTIONS,
                                            &json_option, NULL},
    .min_operands = 1,
    .max_operands = 1,
    .run = run_simulate,
};
