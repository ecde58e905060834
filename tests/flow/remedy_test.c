/* Bisect finds the one change that makes the original agree with the port. */
#include "compare/record/reproducer.h"
#include "tests/support/harness.h"
#include "tests/support/scratch.h"
#include "tests/support/toy.h"

static void record_halving(const char *ini, const char *library, const char *trace)
{
    problem why;
    subject parts = {.original = program_open(&(program_def){.profile_path = ini}, &why),
                     .port = port_library_open(library, &why)};
    const trace_header bare = {0};
    rig bench;
    assert_ok(parts.original && parts.port && rig_open(&bench, &parts, &bare, &why) == RUN_OK, why);
    const call_frame entry = {.arg_count = 1, .args = {{.value = 1000}}, .scope = WHOLE_STATE};
    call_frame exit = {0};
    assert_ok(original_call(bench.guest, &entry, &exit, &why) == RUN_OK, why);
    assert_ok(reproducer_save(&bench, trace, "", &(trace_call){0, &entry, &exit}, &why), why);
    call_frame_free(&exit);
    rig_close(&bench);
    port_library_close(parts.port);
    program_close(parts.original);
}

static void names_the_change_and_leaves_the_original_as_it_was(void **state)
{
    (void)state;
    assemble_program("tests/flow/remedy.s", "remedy", "halve");
    const char *ini =
        scratch_text("remedy.ini", "[image]\nfile = remedy.exe\nsymbols = remedy.map\n"
                                   "[routine halve]\nsignature = fixed halve(fixed a)\n");
    const char *library = built_path("tests/bisect/quirks_port.so");
    const char *trace = scratch_path("call.podtrace");
    record_halving(ini, library, trace);
    const run_result result = run_podcheck("bisect", trace, "--profile", ini, "--port", library,
                                           "-o", scratch_path("again.podtrace"), "--json");
    assert_status(result, 1);
    json_t *blame = member(printed_json(result), "races.0.blame");
    assert_string_equal(member_text(blame, "instructions.0.remedy"), "sar eax, 1");
    assert_contains(member_text(blame, "causes.0"), "With 'sar eax, 1' in place of 'sar eax, 2'");
    /* There is a reproducer only if the original still differs afterwards. */
    assert_contains(member_text(blame, "reproducer"), "again.podtrace");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(names_the_change_and_leaves_the_original_as_it_was),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
