/* A slip on the command line never costs the user a file. */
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
    assert_status(run_podcheck("simulate", first, "-o", trace), 0);
    assert_contains(contents_of(trace, NULL), "PODTRACE");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_output_never_replaces_an_input),
        cmocka_unit_test(an_output_replaces_only_its_own_kind),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
