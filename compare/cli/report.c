#include "compare/report/report.h"
#include "compare/cli/commands.h"
#include "compare/cli/subject_options.h"
#include "emu/base/file.h"

#include <stdlib.h>
#include <string.h>

static const option_spec output_option = {
    .name = "output", .letter = 'o', .value = "FILE", .help = "the page (default: NAME.html here)"};

static bool choose_race(const invocation *typed, corpus *races, problem *why)
{
    if (folder_exists(typed->operands[0])) {
        return fail(why, "%s: a page shows one race, and this is a folder. Name a trace in it",
                    typed->operands[0]);
    }
    if (!corpus_collect(typed->operands, 1, races, why)) {
        return false;
    }
    return !option_given(typed, &no_original_option) || !races->entries[0].is_race_file ||
           fail(why, "--no-original needs a recording, and %s is a race file", typed->operands[0]);
}

static exit_status write_report(const invocation *typed, report_def def, problem *why)
{
    char *default_path = format_text("%s.html", def.race.name);
    def.path =
        option_given(typed, &output_option) ? option_value(typed, &output_option) : default_path;
    outcome *found = allocate(1, sizeof *found);
    const bool written = report_write(&def, found, why);
    if (written && strcmp(def.path, "-") != 0) {
        const results one = {def.parts, found, 1};
        print_findings(stdout, &one, found);
        print_caveats(stdout, &one);
        printf("Wrote %s\n", def.path);
    }
    const exit_status status = written ? status_of_verdict(found->result) : STATUS_BAD_INPUT;
    free(found);
    free(default_path);
    return status;
}

static exit_status run_report(const invocation *typed, problem *why)
{
    subject parts = {0};
    corpus races = {0};
    report_def def = {.parts = &parts, .budget = REPORT_BUDGET};
    exit_status status = STATUS_BAD_INPUT;
    if (options_fit_no_original(typed, why) && option_checks(typed, &def.checks, why) &&
        output_spares_inputs(typed, &output_option, ".html", why) &&
        choose_race(typed, &races, why) &&
        subject_open(&parts, typed, !option_given(typed, &no_original_option), why)) {
        def.race = races.entries[0];
        status = write_report(typed, def, why);
    }
    corpus_free(&races);
    subject_close(&parts);
    return status;
}

const command report_command = {
    .name = "report",
    .operands = "TRACE",
    .summary = "Write a page that shows a race, and where the port leaves the original",
    .details = "The page is one file, and works offline. A race file is recorded first. The exit\n"
               "status is that of verify.",
    .example = "podcheck report traces/oval-pack.podtrace -o race.html",
    .options = (const option_spec *const[]){&output_option, ORIGINAL_OPTIONS, &no_original_option,
                                            &port_option, &game_option, SETTING_OPTIONS,
                                            &only_option, NULL},
    .min_operands = 1,
    .max_operands = 1,
    .run = run_report,
};
