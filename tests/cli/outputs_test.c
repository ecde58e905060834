/* A slip on the command line never costs the user a file, or a result. */
#include "emu/base/memory.h"
#include "tests/support/run.h"
#include "tests/support/scratch.h"

static const char race_text[] = "[race]\nsteps = 2\n[cars]\ncount = 1\n";

static void assert_spared(run_result result, const char *path, const char *message)
{
    assert_status(result, 2);
    assert_contains(result.err, message);
    assert_string_equal(contents_of(path, NULL), race_text);
}

static void an_output_never_replaces_an_input(void **unused)
{
    (void)unused;
    const char *race = scratch_text("race.txt", race_text);
    const char *alias = scratch_path("./race.txt");
    const char *other = scratch_text("other.race", race_text);
    assert_spared(run_podcheck("record", race, "-o", alias), race, "replace an input");
    assert_spared(run_podcheck("simulate", race, "-o", alias), race, "replace an input");
    assert_spared(run_podcheck("verify", race, "--junit", alias), race, "replace an input");
    assert_spared(run_podcheck("record", other, "--profile", race, "-o", alias), race,
                  "replace an input");
}

static void an_output_replaces_only_its_own_kind(void **unused)
{
    (void)unused;
    const char *first = scratch_text("a.race", race_text);
    const char *second = scratch_text("b.race", race_text);
    const char *trace = scratch_text("a.podtrace", race_text);
    assert_spared(run_podcheck("record", "-o", first, second), first, "replace a .race file");
    assert_spared(run_podcheck("verify", "--junit", trace, second), trace, "a .podtrace file");
    static const char *const others[] = {"a.podlog", "a.podsnap", "a.podghost"};
    for (size_t i = 0; i < COUNT_OF(others); i++) {
        const char *other = scratch_text(others[i], race_text);
        assert_spared(run_podcheck("verify", "--junit", other, second), other, "replace a .pod");
    }
    assert_status(run_podcheck("simulate", first, "-o", trace), 0);
    assert_contains(contents_of(trace, NULL), "PODTRACE");
}

static void json_has_standard_output_to_itself(void **unused)
{
    (void)unused;
    const run_result result =
        run_podcheck("verify", scratch_text("c.race", race_text), "--junit", "-", "--json");
    assert_status(result, 2);
    assert_contains(result.err, "--junit - and --json can't share");
}

/* The name is in the stand-in's profile, which is tried only after the bare image has failed. */
static void a_result_that_cannot_be_written_is_an_error(void **unused)
{
    (void)unused;
    const run_result result = run_program("sh", "-c", "\"$0\" call \"$1\" cut_frame 100 >/dev/full",
                                          built_path("podcheck"), built_path("standin.exe"));
    assert_status(result, 2);
    assert_contains(result.err, "podcheck: standard output: ");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_output_never_replaces_an_input),
        cmocka_unit_test(an_output_replaces_only_its_own_kind),
        cmocka_unit_test(json_has_standard_output_to_itself),
        cmocka_unit_test(a_result_that_cannot_be_written_is_an_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
