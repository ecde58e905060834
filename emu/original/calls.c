/* Running an original's routines: the step, and single calls. */
#include "emu/original/guest.h"

void guest_explain_missing(const original *guest, problem *why)
{
    if (guest->placed.first_left_out.text[0]) {
        problem_append(why, ".\nLeft out: %s", guest->placed.first_left_out.text);
    }
    if (guest->awaits_level) {
        problem_append(why, ".\nThere is no level, so '%s' was not called",
                       guest->awaits_level->name);
    }
}

run_status guest_run(original *guest, const char *name, const machine_call_def *call,
                     uint32_t *result, problem *why)
{
    machine_result ended;
    if (machine_call(guest->cpu, call, &ended, why)) {
        *result = ended.eax;
        return RUN_OK;
    }
    watcher_unwind(guest->watching);
    problem_locate(why, "the original's '%s' stopped in %s", name,
                   program_name_address(guest->source, ended.fault.address).text);
    guest_explain_missing(guest, why);
    return RUN_FAULTED;
}

run_status original_step(original *guest, problem *why)
{
    if (guest->step_routine == NO_ROUTINE) {
        problem_set(why, "%s: there is no [routine step], so only single calls can be run",
                    guest->parsed->file.path);
        return RUN_REFUSED;
    }
    if (guest->awaits_level || guest->placed.first_left_out.text[0]) {
        problem_set(why, "the original has not reached step 0");
        guest_explain_missing(guest, why);
        return RUN_REFUSED;
    }
    const profile_routine *step = &guest->parsed->routines[guest->step_routine];
    const machine_call_def call = {.address = step->address, .convention = step->convention};
    uint32_t result = 0;
    return guest_run(guest, step->declared.name, &call, &result, why);
}

void guest_read_scope(const original *guest, call_frame *frame)
{
    const uint32_t word_count = layout_word_count(&guest->codec.words);
    if (frame->word_count != word_count) {
        call_frame_resize(frame, word_count);
    }
    codec_read(&guest->codec, frame->scope, frame->state);
}

void guest_capture_return(const original *guest, const call_frame *entry, const uint32_t *raw,
                          uint32_t eax, call_frame *exit)
{
    const signature *declared = &guest->parsed->routines[entry->routine].declared;
    exit->routine = entry->routine;
    exit->arg_count = entry->arg_count;
    for (uint32_t i = 0; i < entry->arg_count; i++) {
        const bool has_data = declared->parameters[i].kind == ARG_BUFFER && raw[i] != 0;
        const uint32_t size = has_data ? (uint32_t)entry->args[i].data.size : 0;
        exit->args[i].value = entry->args[i].value;
        exit->args[i].data.size = 0;
        if (size > 0) {
            buffer_add(&exit->args[i].data, machine_memory(guest->cpu, raw[i], size), size);
        }
    }
    exit->result = declared->has_result ? eax : 0;
    exit->scope = entry->scope;
    guest_read_scope(guest, exit);
}

_Static_assert((size_t)CALL_MAX_BUFFER_BYTES <= MACHINE_ARGUMENT_BYTES,
               "a buffer that a trace may hold must fit the machine");

static bool pass_argument(original *guest, const parameter *described, const call_arg *arg,
                          uint32_t *raw, problem *why)
{
    *raw = arg->value;
    if (described->kind == ARG_CAR) {
        const instance_list cars = placement_cars(&guest->placed);
        if (arg->value >= cars.count) {
            return fail(why, "argument '%s' is car %u, but the original has %s", described->name,
                        arg->value, counted(cars.count, "car").text);
        }
        *raw = cars.addresses[arg->value];
    } else if (described->kind == ARG_BUFFER && arg->value != 0) {
        *raw = machine_add_buffer(guest->cpu, arg->data.bytes, arg->data.size);
        if (*raw == 0) {
            return fail(why, "its buffers pass the limit of %d MiB", MACHINE_ARGUMENT_BYTES >> 20);
        }
    }
    return true;
}

static bool prepare_call(original *guest, const signature *declared, const call_frame *entry,
                         uint32_t *raw, problem *why)
{
    const uint32_t word_count = layout_word_count(&guest->codec.words);
    if (entry->arg_count != declared->parameter_count) {
        return fail(why, "it takes %s, not %u", counted(declared->parameter_count, "argument").text,
                    entry->arg_count);
    }
    machine_clear_buffers(guest->cpu);
    for (uint32_t i = 0; i < entry->arg_count; i++) {
        if (!pass_argument(guest, &declared->parameters[i], &entry->args[i], &raw[i], why)) {
            return false;
        }
    }
    if ((entry->scope.globals || entry->scope.cars != 0) && entry->word_count < word_count) {
        return fail(why, "its state has %s, and the original's has %u",
                    counted(entry->word_count, "word").text, word_count);
    }
    codec_write(&guest->codec, entry->scope, entry->state);
    return true;
}

run_status original_call(original *guest, const call_frame *entry, call_frame *returned,
                         problem *why)
{
    if (entry->routine >= guest->parsed->routine_count) {
        problem_set(why, "%s: there is no routine %u", guest->parsed->file.path, entry->routine);
        return RUN_REFUSED;
    }
    const profile_routine *routine = &guest->parsed->routines[entry->routine];
    uint32_t raw[SIGNATURE_MAX_ARGS] = {0};
    if (!prepare_call(guest, &routine->declared, entry, raw, why)) {
        problem_locate(why, "cannot call '%s'", routine->declared.name);
        guest_explain_missing(guest, why);
        return RUN_REFUSED;
    }
    const machine_call_def call = {routine->address, routine->convention, raw, entry->arg_count};
    uint32_t eax = 0;
    const run_status status = guest_run(guest, routine->declared.name, &call, &eax, why);
    if (status == RUN_OK) {
        guest_capture_return(guest, entry, raw, eax, returned);
    }
    return status;
}
