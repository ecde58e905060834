#include "compare/call/scene.h"

#include "compare/check/playback.h"
#include "compare/check/rig.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

static run_status start_guest(scene *stage, problem *why)
{
    original_def def = {0};
    snapshot memory = {0};
    if (stage->trace != NULL && trace_header_of(stage->trace)->level_size > 0) {
        def.level = trace_header_of(stage->trace)->level;
        def.level_size = trace_header_of(stage->trace)->level_size;
    }
    if (stage->snapshot_path[0] != '\0') {
        if (!snapshot_read(stage->snapshot_path, &memory, why)) {
            return RUN_REFUSED;
        }
        def.memory = &memory;
    }
    const run_status status = original_start(stage->source, &def, &stage->guest, why);
    snapshot_free(&memory);
    return status;
}

static bool open_trace(scene *stage, const char *path, problem *why)
{
    stage->trace = trace_open(path, why);
    if (stage->trace == NULL) {
        return false;
    }
    const trace_header *header = trace_header_of(stage->trace);
    if (stage->snapshot_path[0] == '\0') {
        stage->snapshot_path = header->snapshot_path;
    }
    const bool of_another = header->source != RAN_ON_PORT && !header->stand_in;
    if (of_another && program_identify(stage->source)->stand_in) {
        return fail(why,
                    "%s: it was recorded from %s, not from the stand-in. Give that original's "
                    "--profile",
                    path, header->image_name);
    }
    return true;
}

static bool wire_trace(scene *stage, const char *path, problem *why)
{
    const layout *recorded = &trace_header_of(stage->trace)->words;
    const layout *bound = original_layout(stage->guest);
    if (!check_car_count(trace_header_of(stage->trace), stage->guest, why)) {
        return fail_at(why, "%s", path);
    }
    stage->from_trace = pairing_make((state_view){recorded, NULL, NULL},
                                     (state_view){bound, NULL, NULL}, ALL_FIELDS, NULL);
    stage->words = allocate(layout_word_count(bound), sizeof *stage->words);
    original_read(stage->guest, WHOLE_STATE, stage->words);
    return true;
}

run_status scene_open(scene *stage, program *source, const char *snapshot_path,
                      const char *trace_path, problem *why)
{
    *stage = (scene){.source = source, .snapshot_path = snapshot_path != NULL ? snapshot_path : ""};
    if (trace_path != NULL && !open_trace(stage, trace_path, why)) {
        return RUN_REFUSED;
    }
    const run_status status = start_guest(stage, why);
    if (status == RUN_OK && trace_path != NULL && !wire_trace(stage, trace_path, why)) {
        return RUN_REFUSED;
    }
    return status;
}

void scene_close(scene *stage)
{
    free(stage->words);
    pairing_free(&stage->from_trace);
    original_close(stage->guest);
    trace_close(stage->trace);
    program_close(stage->source);
    *stage = (scene){0};
}

static void load(scene *stage, const uint32_t *recorded)
{
    pairing_copy(&stage->from_trace, WHOLE_STATE, recorded, stage->words);
    original_write(stage->guest, WHOLE_STATE, stage->words);
}

bool scene_load_step(scene *stage, uint64_t number, problem *why)
{
    trace_step step;
    if (!trace_read_step(stage->trace, number, &step, why)) {
        return false;
    }
    load(stage, step.state);
    return true;
}

run_status scene_run_steps(scene *stage, uint64_t first, uint64_t last, problem *why)
{
    playback tape;
    run_status status = playback_open(&tape, stage->trace, first - 1, why) ? RUN_OK : RUN_REFUSED;
    while (status == RUN_OK && tape.step < last) {
        if (!playback_advance(&tape, why)) {
            status = RUN_REFUSED;
            break;
        }
        load(stage, tape.before);
        status = original_step(stage->guest, why);
        if (status != RUN_OK) {
            problem_locate(why, "step %" PRIu64, tape.step);
        }
    }
    playback_close(&tape);
    return status;
}

static run_status replay(scene *stage, const trace_call *call, problem *why)
{
    const signature *recorded = &trace_header_of(stage->trace)->routines[call->entry->routine];
    call_frame entry = *call->entry;
    entry.scope = (state_scope){0};
    entry.routine = program_find_routine(stage->source, recorded->name);
    if (entry.routine == NO_ROUTINE) {
        problem_set(why, "the profile has no [routine %s]", recorded->name);
        return RUN_REFUSED;
    }
    if (!signatures_fit(recorded, "trace", program_routine(stage->source, entry.routine), "profile",
                        why)) {
        return RUN_REFUSED;
    }
    call_frame exit = {0};
    original_rewind(stage->guest);
    load(stage, call->entry->state);
    const run_status status = original_call(stage->guest, &entry, &exit, why);
    call_frame_free(&exit);
    return status;
}

run_status scene_run_call(scene *stage, uint64_t number, problem *why)
{
    trace_call call;
    if (!trace_read_call(stage->trace, number, &call, why)) {
        return RUN_REFUSED;
    }
    const run_status status = replay(stage, &call, why);
    if (status != RUN_OK) {
        problem_locate(why, "call %" PRIu64, number);
    }
    return status;
}

address_name scene_name_address(const scene *stage, uint32_t address)
{
    const address_name plain = original_name_address(stage->guest, address);
    address_name name = plain;
    if (plain.car != NO_CAR) {
        (void)snprintf(name.text, sizeof name.text, "car%d.%.110s", plain.car, plain.text);
    }
    return name;
}
