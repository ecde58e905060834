#include "compare/call/request.h"

#include "emu/identify/identify.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool find_address(const program *source, const char *routine, uint32_t *address,
                         problem *why)
{
    const pe_image *image = program_image(source);
    const uint32_t bound = program_find_routine(source, routine);
    const pe_export *exported = pe_find_export(image, routine);
    address_path path = {0};
    if (bound != NO_ROUTINE) {
        path.offsets[0] = program_routine_address(source, bound);
    } else if (exported != NULL && exported->forwarded_to != NULL) {
        return fail(why, "'%s' is not in this image: it is forwarded to %s", routine,
                    exported->forwarded_to);
    } else if (exported != NULL) {
        path.offsets[0] = image->base + exported->rva;
    } else if (!address_parse(routine, program_symbols(source), &path, why)) {
        return fail_at(why, "%s", program_identify(source)->image_path);
    }
    *address = path.offsets[0];
    const pe_section *section = pe_section_at(image, *address - image->base);
    if (path.depth > 0) {
        return fail(why, "a routine's address cannot follow a pointer");
    }
    return (section != NULL && section->executable) ||
           fail(why, "%s: 0x%X is not in the image's code. The image is at 0x%X-0x%X",
                program_identify(source)->image_path, *address, image->base,
                image->base + image->image_size);
}

static bool is_plain_name(const char *name)
{
    size_t length = 0;
    while (isalnum((unsigned char)name[length]) || name[length] == '_') {
        length++;
    }
    return name[length] == '\0' && length > 0 && length < SIGNATURE_NAME_SIZE &&
           !isdigit((unsigned char)name[0]);
}

static void choose_name(call_request *request, const program *source, const char *typed)
{
    const symbol *nearest = symbols_before(program_symbols(source), request->address);
    const char *name = typed;
    if (request->declared != NULL) {
        name = request->declared->name;
    } else if (!is_plain_name(typed) && nearest != NULL && nearest->address == request->address) {
        name = nearest->name;
    }
    if (request->declared != NULL || is_plain_name(name)) {
        (void)snprintf(request->name, sizeof request->name, "%s", name);
    } else {
        (void)snprintf(request->name, sizeof request->name, "sub_%X", request->address);
    }
}

/* Arguments for cdecl serve stdcall just as well, because every call gets a new stack. */
static call_convention usual_convention(const program *source, uint32_t address)
{
    const pe_image *image = program_image(source);
    if (program_has_profile(source)) {
        return program_profile(source)->convention;
    }
    for (size_t i = 0; i < image->export_count; i++) {
        const pe_export *exported = &image->exports[i];
        if (image->base + exported->rva == address && exported->name != NULL &&
            strchr(exported->name, '@') != NULL) {
            return exported->name[0] == '@' ? CALL_FASTCALL : CALL_STDCALL;
        }
    }
    return linked_by_watcom(image) ? CALL_WATCOM : CALL_CDECL;
}

bool request_aim(call_request *request, const program *source, const char *routine, problem *why)
{
    const profile *parsed = program_profile(source);
    if (!find_address(source, routine, &request->address, why)) {
        return false;
    }
    request->convention = usual_convention(source, request->address);
    request->control_word = parsed->control_word;
    for (size_t i = 0; i < parsed->routine_count; i++) {
        if (parsed->routines[i].address == request->address) {
            request->declared = &parsed->routines[i].declared;
            request->convention = parsed->routines[i].convention;
        }
    }
    choose_name(request, source, routine);
    return true;
}

/* An address in place of a car or a buffer is the user's own business, and is passed as it is. */
static bool check_signature(call_request *request, problem *why)
{
    const signature *declared = request->declared;
    argument_list *list = &request->arguments;
    bool has_address = false;
    for (uint32_t i = 0; i < list->count && i < declared->parameter_count; i++) {
        typed_argument *given = &list->items[i];
        const arg_kind wanted = declared->parameters[i].kind;
        if (given->kind == ARG_VALUE && wanted == ARG_CAR && given->value < MACHINE_PAGE) {
            given->kind = ARG_CAR;
        }
        has_address = has_address || (given->kind == ARG_VALUE && wanted != ARG_VALUE &&
                                      given->value >= MACHINE_PAGE);
    }
    call_frame entry = {0};
    const bool fits = (has_address && list->count == declared->parameter_count) ||
                      arguments_to_frame(list, declared, &entry, why);
    call_frame_free(&entry);
    if (!fits) {
        char *text = signature_text(declared);
        problem_locate(why, "cannot call '%s'", text);
        free(text);
    }
    return fits;
}

static bool pass_argument(const scene *stage, const typed_argument *given, uint32_t *passed,
                          problem *why)
{
    *passed = given->value;
    if (given->kind == ARG_CAR) {
        *passed = original_car_address(stage->guest, given->value);
        return *passed != 0 || fail(why,
                                    "there is no car %u: the original has %u. Cars come from a "
                                    "profile, with --snapshot or --from",
                                    given->value, original_layout(stage->guest)->cars);
    }
    if (given->kind == ARG_BUFFER) {
        *passed =
            machine_add_buffer(original_machine(stage->guest), given->data.bytes, given->data.size);
        return *passed != 0 || fail(why, "together, the buffers pass the limit of %d MiB",
                                    MACHINE_ARGUMENT_BYTES >> 20);
    }
    return true;
}

bool request_prepare(call_request *request, const scene *stage, problem *why)
{
    if (request->declared != NULL && !check_signature(request, why)) {
        return false;
    }
    for (uint32_t i = 0; i < request->arguments.count; i++) {
        if (!pass_argument(stage, &request->arguments.items[i], &request->passed[i], why)) {
            return fail_at(why, "argument %u", i + 1);
        }
    }
    return true;
}

run_status request_run(call_request *request, const scene *stage, problem *why)
{
    machine *cpu = original_machine(stage->guest);
    const machine_call_def call = {request->address, request->convention, request->passed,
                                   request->arguments.count};
    machine_set_control_word(cpu, request->control_word);
    if (machine_call(cpu, &call, &request->result, why)) {
        return RUN_OK;
    }
    problem_locate(why, "'%s', called as %s, stopped in %s", request->name,
                   call_convention_names[request->convention],
                   program_name_address(stage->source, request->result.fault.address).text);
    return RUN_FAULTED;
}

const uint8_t *request_buffer(const call_request *request, const scene *stage, uint32_t argument)
{
    return machine_memory(original_machine(stage->guest), request->passed[argument],
                          (uint32_t)request->arguments.items[argument].data.size);
}

address_name request_name_address(const call_request *request, const scene *stage, uint32_t address)
{
    for (uint32_t i = 0; i < request->arguments.count; i++) {
        const uint32_t offset = address - request->passed[i];
        if (offset < request->arguments.items[i].data.size) {
            address_name name = {.car = NO_CAR};
            (void)snprintf(name.text, sizeof name.text, "arg%u+0x%X", i + 1, offset);
            return name;
        }
    }
    return scene_name_address(stage, address);
}
