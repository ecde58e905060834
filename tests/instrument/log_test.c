/* The instrumented stand-in, run in the emulator with a few lines in place of Windows, and the
 * import of its log: whole, cut short and damaged. */
#include "compare/race/race.h"
#include "emu/base/bytes.h"
#include "emu/base/random.h"
#include "emu/log/format.h"
#include "emu/machine/hooks.h"
#include "emu/original/tools.h"
#include "tests/support/harness.h"
#include "tests/support/scratch.h"

#include <string.h>
#include <unistd.h>
#include <zlib.h>

enum {
    ALLOCATED = 0x40000000,
    LOGGED_STEPS = 12,
};

static buffer written;

static void create_file(machine *cpu, void *user)
{
    (void)user;
    machine_serve(cpu, CALL_STDCALL, 7, 4);
}

static void write_file(machine *cpu, void *user)
{
    uint32_t args[5];
    machine_arguments(cpu, CALL_STDCALL, args, 5);
    buffer_add(user, machine_memory(cpu, args[1], args[2]), args[2]);
    store_u32(machine_memory(cpu, args[3], 4), args[2]);
    machine_serve(cpu, CALL_STDCALL, 5, 1);
}

static void virtual_alloc_or_protect(machine *cpu, void *user)
{
    (void)user;
    machine_serve(cpu, CALL_STDCALL, 4, ALLOCATED);
}

/* One page at a time. The machine's own memory is readable, and so left out of the snapshot. */
static void virtual_query(machine *cpu, void *user)
{
    (void)user;
    uint32_t args[3];
    machine_arguments(cpu, CALL_STDCALL, args, 3);
    const uint32_t page = args[0] / MACHINE_PAGE * MACHINE_PAGE;
    const machine_region *region = machine_region_at(cpu, page);
    uint32_t found[7] = {page, 0, 0, 0x10000 - page % 0x10000};
    if (region != NULL && (region->kind != REGION_HEAP || page < region->address + region->used)) {
        found[3] = MACHINE_PAGE;
        found[4] = 0x1000;
        found[5] = region->access & ACCESS_WRITE && page < ALLOCATED ? 4 : 2;
    } else if (page > 0x11000000) {
        found[3] = 0 - page;
    }
    memcpy(machine_memory(cpu, args[1], sizeof found), found, sizeof found);
    machine_serve(cpu, CALL_STDCALL, 3, sizeof found);
}

static void serve_import(machine *cpu, const char *name, void (*serve)(machine *, void *))
{
    assert_true(machine_hook_import(cpu, "kernel32", name, &(machine_hook){serve, NULL, &written}) >
                0);
}

static const char *play(const char *copy, uint16_t control_word)
{
    problem why;
    const program_def def = {
        .profile_path = built_path("standin.ini"), .image_path = copy, .any_image = true};
    program *source = program_open(&def, &why);
    race *shunt = source ? race_load_in_game(shunt_race(), NULL, &why) : NULL;
    assert_ok(shunt, why);
    const pod_level level = race_facts_of(shunt)->level;
    original *guest = NULL;
    assert_ok(original_start(source,
                             &(original_def){.level = level.bytes, .level_size = level.size},
                             &guest, &why) == RUN_OK,
              why);
    machine *cpu = original_machine(guest);
    assert_ok(machine_map(cpu, "log", ALLOCATED, 2 << 20, ACCESS_READ | ACCESS_WRITE, &why), why);
    serve_import(cpu, "CreateFileA", create_file);
    serve_import(cpu, "WriteFile", write_file);
    serve_import(cpu, "VirtualAlloc", virtual_alloc_or_protect);
    serve_import(cpu, "VirtualProtect", virtual_alloc_or_protect);
    serve_import(cpu, "VirtualQuery", virtual_query);
    machine_set_control_word(cpu, control_word);
    original_write_word(guest, layout_word(original_layout(guest), "frame_time", NO_CAR), 1300);
    for (int i = 0; i < LOGGED_STEPS; i++) {
        assert_ok(original_step(guest, &why) == RUN_OK, why);
    }
    original_close(guest);
    race_free(shunt);
    program_close(source);
    const char *path = scratch_write(control_word == 0x027F ? "a.podlog" : "b.podlog",
                                     written.bytes, written.size);
    buffer_free(&written);
    return path;
}

static const char *whole_log(void)
{
    static const char *path;
    if (path == NULL) {
        assert_status(run_podcheck("instrument", built_path("standin.exe"), "-o",
                                   scratch_path("copy.exe"), "--routines",
                                   "step,box_test,contact,damage"),
                      0);
        path = play(scratch_path("copy.exe"), 0x027F);
    }
    return path;
}

static run_result import(const char *log)
{
    return run_podcheck("record", "--from", log, shunt_race(), "-o", scratch_path("a.podtrace"),
                        "--json");
}

static void a_log_verifies_from_its_snapshot(void **state)
{
    (void)state;
    json_t *report = printed_json(import(whole_log()));
    assert_int_equal(member_integer(report, "steps"), LOGGED_STEPS);
    assert_true(member_integer(report, "single_calls") >= 3 * LOGGED_STEPS);
    assert_int_equal(json_array_size(member(report, "warnings")), 0);
    assert_status(run_podcheck("verify", scratch_path("a.podtrace")), 0);
}

/* The warning of an import whose log ends in one more record. */
static const char *warning_after(const uint32_t *record, size_t size)
{
    size_t whole = 0;
    const char *bytes = contents_of(whole_log(), &whole);
    buffer file = {0};
    buffer_add(&file, bytes, whole);
    buffer_add(&file, record, size);
    buffer_add_u32(&file, (uint32_t)crc32_z(0, file.bytes + whole, size));
    json_t *report = printed_json(import(scratch_write("over.podlog", file.bytes, file.size)));
    buffer_free(&file);
    assert_int_equal(member_integer(report, "steps"), LOGGED_STEPS);
    return member_text(report, "warnings.0");
}

static void a_limit_is_named_and_the_steps_before_it_are_kept(void **state)
{
    (void)state;
    const uint32_t large[] = {LOG_ENTRY, LOG_MAX_PAYLOAD + 1};
    const uint32_t deep[] = {LOG_ENTRY, 20, 0, LOG_MAX_DEPTH, 0, 0, 0};
    assert_contains(warning_after(large, sizeof large), "limit of 32 MiB");
    assert_contains(warning_after(deep, sizeof deep), "limit of 256 nested calls");
}

static void whole_steps_survive_a_cut_or_a_flipped_bit(void **state)
{
    (void)state;
    size_t size = 0;
    char *bytes = contents_of(whole_log(), &size);
    json_t *report = printed_json(import(scratch_write("cut.podlog", bytes, size - 1)));
    assert_int_equal(member_integer(report, "steps"), LOGGED_STEPS - 1);
    assert_contains(member_text(report, "warnings.0"), "cut short");
    assert_status(run_podcheck("verify", scratch_path("a.podtrace")), 0);

    rng random = {5};
    for (int i = 0; i < 12; i++) {
        const size_t at = i < 2 ? 8 + 12 * (size_t)i : rng_below(&random, (uint32_t)size);
        bytes[at] ^= 1;
        const run_result result =
            import(scratch_write("bad.podlog", bytes, i % 3 == 2 ? at : size));
        bytes[at] ^= 1;
        if (result.status != 2) {
            assert_true(member_integer(printed_json(result), "steps") < LOGGED_STEPS);
            assert_contains(result.err, "warning: the log is");
        }
    }
}

static void a_full_disk_leaves_the_trace_and_its_snapshot(void **state)
{
    (void)state;
    const char *trace = scratch_text("full.podtrace", "good");
    const char *memory = scratch_text("full.podsnap", "good");
    const run_result result =
        run_program("bash", "-c", "(trap '' XFSZ && ulimit -f 0 && exec \"$@\") 2>&1 | cat", "-",
                    built_path("podcheck"), "record", "--from", whole_log(), "-o", trace);
    assert_contains(result.out, "File too large");
    assert_string_equal(contents_of(trace, NULL), "good");
    assert_string_equal(contents_of(memory, NULL), "good");
}

static void a_log_must_fit_its_image_and_profile(void **state)
{
    (void)state;
    const char *log = whole_log();
    const char *trace = scratch_path("refused.podtrace");
    assert_contains(run_podcheck("record", "--from", log, "-o", trace, "--any-image", "--image",
                                 edited_standin("other.exe", 0x558, 0x55C))
                        .err,
                    "another executable");
    assert_contains(run_podcheck("record", "--from", log, "-o", trace, "--profile",
                                 edited_profile("other.ini", "size = 0x70", "size = 0x74"))
                        .err,
                    "other records");
    assert_contains(run_podcheck("record", "--from", log, "-o", trace, "traces/oval-pack.race").err,
                    "8 cars, but the log has 3");
    assert_contains(run_podcheck("record", "--from", log, "-o", trace, "--no-snapshot").err,
                    "Name the race file");
    assert_contains(run_podcheck("record", "--from", shunt_race(), "-o", trace).err, "not the log");
    assert_contains(run_podcheck("record", "--from", log, "-o", log).err, "replace the log");
    assert_int_not_equal(access(trace, F_OK), 0);
    assert_contains(import(play(scratch_path("copy.exe"), 0x037F)).err, "control word 0x037F");
}

static void the_users_files_are_never_replaced(void **state)
{
    (void)state;
    size_t size = 0;
    const char *bytes = contents_of(built_path("standin.exe"), &size);
    const char *own = scratch_write("own.exe", bytes, size);
    const char *outputs[] = {own, scratch_path("soft.exe"), scratch_path("hard.exe"),
                             scratch_write("sibling.exe", bytes, size)};
    assert_true(symlink(own, outputs[1]) == 0 && link(own, outputs[2]) == 0);
    for (size_t i = 0; i < COUNT_OF(outputs); i++) {
        assert_status(run_podcheck("instrument", own, "-o", outputs[i]), 2);
        assert_memory_equal(contents_of(outputs[i], NULL), bytes, size);
    }
    const char *copy = scratch_path("twice.exe");
    assert_status(run_podcheck("instrument", own, "-o", copy), 0);
    assert_status(run_podcheck("instrument", own, "-o", copy), 0);
    assert_contains(
        run_podcheck("instrument", copy, "--any-image", "-o", scratch_path("thrice.exe")).err,
        "instrumented copy already");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_log_verifies_from_its_snapshot),
        cmocka_unit_test(a_limit_is_named_and_the_steps_before_it_are_kept),
        cmocka_unit_test(whole_steps_survive_a_cut_or_a_flipped_bit),
        cmocka_unit_test(a_full_disk_leaves_the_trace_and_its_snapshot),
        cmocka_unit_test(a_log_must_fit_its_image_and_profile),
        cmocka_unit_test(the_users_files_are_never_replaced),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
