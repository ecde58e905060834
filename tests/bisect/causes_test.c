/* Each likely cause is named where it applies, and only there. */
#include "compare/record/reproducer.h"
#include "tests/support/harness.h"
#include "tests/support/scratch.h"
#include "tests/support/toy.h"

static const char *quirks_profile(void)
{
    assemble_program("tests/bisect/quirks.s", "quirks", "halve");
    return scratch_text("quirks.ini",
                        "[image]\nfile = quirks.exe\nsymbols = quirks.map\n"
                        "[routine halve]\nsignature = fixed halve(fixed a)\n"
                        "[routine round_half]\nsignature = int round_half(int a)\n"
                        "[routine from_register]\nsignature = int from_register(int a)\n"
                        "[routine from_stack]\nsignature = int from_stack(int a)\n"
                        "[routine sine]\nsignature = int sine(int a)\n");
}

static json_t *causes_for(const char *routine, int32_t argument)
{
    const char *ini = quirks_profile();
    const char *library = built_path("tests/bisect/quirks_port.so");
    const char *trace = scratch_path("call.podtrace");
    problem why;
    subject parts = {.original = program_open(&(program_def){.profile_path = ini}, &why),
                     .port = port_library_open(library, &why)};
    const trace_header bare = {0};
    rig bench;
    assert_ok(parts.original && parts.port && rig_open(&bench, &parts, &bare, &why) == RUN_OK, why);
    const call_frame entry = {.routine = program_find_routine(parts.original, routine),
                              .arg_count = 1,
                              .args = {{.value = (uint32_t)argument}},
                              .scope = WHOLE_STATE};
    call_frame exit = {0};
    assert_ok(original_call(bench.guest, &entry, &exit, &why) == RUN_OK, why);
    assert_ok(reproducer_save(&bench, trace, "", &(trace_call){0, &entry, &exit}, &why), why);
    call_frame_free(&exit);
    rig_close(&bench);
    port_library_close(parts.port);
    program_close(parts.original);

    const run_result result = run_podcheck("bisect", trace, "--profile", ini, "--port", library,
                                           "--no-reproducer", "--json");
    assert_status(result, 1);
    return member(printed_json(result), "races.0.blame.causes");
}

static void assert_only_cause(json_t *causes, const char *words)
{
    assert_int_equal(json_array_size(causes), 1);
    assert_contains(member_text(causes, "0"), words);
}

static void a_division_for_a_shift(void **state)
{
    (void)state;
    assert_only_cause(causes_for("halve", -7), "Off by one unit");
}

static void another_control_word(void **state)
{
    (void)state;
    assert_contains(member_text(causes_for("round_half", 7), "0"), "0x0E7F (53 bits, truncating)");
}

static void an_unintended_input(void **state)
{
    (void)state;
    assert_only_cause(causes_for("from_register", 7), "a register that its caller left");
    assert_only_cause(causes_for("from_stack", 7), "uninitialised stack");
}

static void an_inexact_instruction(void **state)
{
    (void)state;
    assert_only_cause(causes_for("sine", 1000), "'fsin");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_division_for_a_shift),
        cmocka_unit_test(another_control_word),
        cmocka_unit_test(an_unintended_input),
        cmocka_unit_test(an_inexact_instruction),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
