#include "emu/instrument/instrument.h"

#include "emu/instrument/embedded.h"
#include "emu/instrument/plan.h"
#include "emu/instrument/section.h"
#include "emu/machine/hooks.h"
#include "emu/original/tools.h"

#include <stdlib.h>
#include <string.h>

enum {
    OPCODE_PUSH = 0x68
};

static const char *const import_names[IMPORT_COUNT + 1] = {
    [IMPORT_CREATE_FILE] = "CreateFileA",    [IMPORT_WRITE_FILE] = "WriteFile",
    [IMPORT_VIRTUAL_ALLOC] = "VirtualAlloc", [IMPORT_VIRTUAL_PROTECT] = "VirtualProtect",
    [IMPORT_VIRTUAL_QUERY] = "VirtualQuery",
};

typedef struct {
    const profile *parsed;
    const pe_image *image;
    const instrument_def *def;
    uint32_t step; /* or NO_ROUTINE */
    buffer *copy;
    log_plan plan;
    bool *targets;
    placed_bytes section;
    uint32_t gate; /* addresses in the logger */
    uint32_t table;
    table_redirect *redirects;
    size_t redirect_count;
} patcher;

static bool add_logger(patcher *work, problem *why)
{
    pe_image logger;
    if (!pe_parse(logger_file, logger_file_size, &logger, why)) {
        return fail_at(why, "the built-in logger");
    }
    const uint32_t base = work->section.address = section_address(work->image);
    pe_lay_out(&logger, base, buffer_extend(&work->section.contents, logger.image_size));
    work->gate = base + pe_find_export(&logger, "logger_gate")->rva;
    work->table = base + pe_find_export(&logger, "logger_setup")->rva;
    pe_free(&logger);
    return true;
}

static uint32_t add_data(patcher *work, const void *bytes, size_t size)
{
    buffer_extend(&work->section.contents, -work->section.contents.size % 4);
    const uint32_t address = placed_end(&work->section);
    buffer_add(&work->section.contents, bytes, size);
    return address;
}

/* push hook; call gate. The gate returns to whatever is added next. */
static uint32_t add_gate_call(patcher *work, uint32_t hook)
{
    const uint32_t address = placed_end(&work->section);
    *buffer_extend(&work->section.contents, 1) = OPCODE_PUSH;
    buffer_add_u32(&work->section.contents, hook);
    placed_add_branch(&work->section, OPCODE_CALL, work->gate);
    return address;
}

static bool hook_code(patcher *work, uint32_t hook, problem *why)
{
    const pe_image *image = work->image;
    const uint32_t entry = work->plan.hooks[hook].address;
    const uint32_t thunk = add_gate_call(work, hook);
    if (!detour_displace(image, work->targets, entry, &work->section, why)) {
        return false;
    }
    uint32_t available = 0;
    const uint8_t *before = pe_bytes_at(image, entry - image->base, &available);
    uint8_t *patched = work->copy->bytes + (before - image->bytes);
    if (memcmp(patched, before, JUMP_BYTES) != 0) {
        return fail(why, "another logged routine starts there too");
    }
    placed_bytes jump = {.address = entry};
    placed_add_branch(&jump, OPCODE_JUMP, thunk);
    memcpy(patched, jump.contents.bytes, JUMP_BYTES);
    buffer_free(&jump.contents);
    return true;
}

static void hook_import(patcher *work, uint32_t hook, const profile_stub *stub)
{
    for (size_t i = 0; i < work->image->import_count; i++) {
        const pe_import *import = &work->image->imports[i];
        if (!import_matches(import, stub->library, stub->import)) {
            continue;
        }
        const uint32_t target = add_data(work, &(uint32_t){0}, sizeof(uint32_t));
        *APPEND(work->redirects, work->redirect_count) = (table_redirect){
            work->image->base + import->slot_rva, add_gate_call(work, hook), target};
        buffer_add(&work->section.contents, "\xFF\x25", 2); /* jmp [target] */
        buffer_add_u32(&work->section.contents, target);
    }
}

static bool add_hook(patcher *work, uint32_t hook, problem *why)
{
    const profile *parsed = work->parsed;
    if (hook < parsed->routine_count) {
        const profile_routine *routine = &parsed->routines[hook];
        if (work->def->calls[hook] == 0 || hook_code(work, hook, why)) {
            return true;
        }
        problem_append(why, ". Leave it out with --routines");
        return fail_at(why, "routine '%s' at 0x%X cannot be logged", routine->declared.name,
                       routine->address);
    }
    const profile_stub *stub = &parsed->stubs[work->plan.hooks[hook].stub - 1];
    if (stub->import) {
        hook_import(work, hook, stub);
        return true;
    }
    return hook_code(work, hook, why) ||
           fail_at(why, "stub '%s' at 0x%X cannot be logged", stub->name, stub->address);
}

static bool add_hooks(patcher *work, problem *why)
{
    work->targets = detour_find_targets(work->image);
    /* No hook's jump may cover another's entry, even if nothing is seen to lead there. */
    for (size_t i = 0; i < work->plan.hook_count; i++) {
        const uint32_t rva = work->plan.hooks[i].address - work->image->base;
        if (rva < work->image->image_size) {
            work->targets[rva] = true;
        }
    }
    for (uint32_t hook = 0; hook < work->plan.hook_count; hook++) {
        if (!add_hook(work, hook, why)) {
            return false;
        }
    }
    return true;
}

/* Adds the plan and the imports, fills in the logger's table, and attaches the section. */
static bool finish(patcher *work, problem *why)
{
    const log_plan *plan = &work->plan;
    const bool logs_steps = work->step != NO_ROUTINE && work->def->calls[work->step] > 0;
    logger_table table = {.first_hook = logs_steps ? work->step : TABLE_NONE,
                          .own_start = work->section.address,
                          .area_count = (uint32_t)plan->area_count,
                          .redirect_count = (uint32_t)work->redirect_count,
                          .fingerprint = plan->fingerprint};
    table.areas = add_data(work, plan->areas, plan->area_count * sizeof *plan->areas);
    table.hooks = add_data(work, plan->hooks, plan->hook_count * sizeof *plan->hooks);
    table.calls_left =
        add_data(work, work->def->calls, work->parsed->routine_count * sizeof *work->def->calls);
    table.redirects =
        add_data(work, work->redirects, work->redirect_count * sizeof *work->redirects);
    memcpy(table.image_sha256, work->image->sha256, sizeof table.image_sha256);
    memcpy(table.log_stem, work->def->log_stem, strlen(work->def->log_stem) + 1);

    const uint32_t imports =
        section_add_imports(&work->section, work->image, import_names, work->table);
    uint8_t *stored = work->section.contents.bytes + (work->table - work->section.address);
    memcpy(table.imports, stored, sizeof table.imports); /* as section_add_imports left them */
    table.own_size = (uint32_t)work->section.contents.size;
    memcpy(stored, &table, sizeof table);
    return section_attach(work->copy, work->image, &work->section, imports, why);
}

static bool has_logger(const pe_image *image)
{
    return strcmp(image->sections[image->section_count - 1].name, ADDED_SECTION_NAME) == 0;
}

bool is_instrumented_copy(const char *path)
{
    pe_image image;
    problem ignored;
    if (!pe_read(path, &image, &ignored)) {
        return false;
    }
    const bool is_copy = has_logger(&image);
    pe_free(&image);
    return is_copy;
}

static bool can_instrument(const pe_image *image, problem *why)
{
    if (image->is_dll) {
        return fail(why, "it is a DLL, and only a program can be instrumented");
    }
    return !has_logger(image) ||
           fail(why, "it is an instrumented copy already. Start from the original file");
}

static bool check_log_name(const char *stem, problem *why)
{
    bool plain = stem[0] != '\0' && strlen(stem) < TABLE_NAME_BYTES;
    for (const char *at = stem; plain && *at; at++) {
        plain = *at >= ' ' && *at <= '~' && !strchr("<>\"|?*", *at);
    }
    return plain || fail(why,
                         "the log's name must be 1 to %d ASCII characters that Windows allows. "
                         "Choose one with --log",
                         TABLE_NAME_BYTES - 1);
}

bool instrument_program(const program *source, const instrument_def *def, buffer *copy,
                        problem *why)
{
    if (!check_log_name(def->log_stem, why)) {
        return false;
    }
    patcher work = {.parsed = program_profile(source),
                    .image = program_image(source),
                    .def = def,
                    .step = program_find_routine(source, "step"),
                    .copy = copy,
                    .plan = log_plan_make(program_profile(source))};
    buffer_add(copy, work.image->bytes, work.image->size);
    const bool made = can_instrument(work.image, why) && add_logger(&work, why) &&
                      add_hooks(&work, why) && finish(&work, why);
    free(work.redirects);
    free(work.targets);
    buffer_free(&work.section.contents);
    log_plan_free(&work.plan);
    return made || fail_at(why, "%s", program_identify(source)->image_path);
}
