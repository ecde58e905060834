/* Races, profiles and clue files beyond a limit are refused by name. */
#include "tests/limits/limited.h"

#include <stdio.h>

/* The text of `source`, and then `before`, a number and `after`, so many times. */
static const char *lengthened(const char *name, const char *source, const char *before,
                              const char *after, int count)
{
    const char *path = scratch_text(name, contents_of(source, NULL));
    FILE *file = fopen(path, "a");
    assert_non_null(file);
    for (int i = 0; i < count; i++) {
        fprintf(file, "%s%d%s\n", before, i, after);
    }
    assert_int_equal(fclose(file), 0);
    return path;
}

static void huge_counts_in_texts(void **unused)
{
    (void)unused;
    static const char *const races[][2] = {
        {"[race]\nsteps = 3,000,001\n", "1 to 3000000"},
        {"[race]\nseconds = 30,001.0\n", "to 30000"},
        {"[cars]\ncount = 9\n", "1 to 8"},
        {"[track]\nclosed = no\n[piece]\nstraight = 1e9\n", "1 to 32000"},
    };
    for (size_t i = 0; i < COUNT_OF(races); i++) {
        assert_refused(races[i][1], "verify", scratch_text("b.race", races[i][0]));
    }
    static const char *const globals[][2] = {
        {"[globals]\nmany = int[20000] at 0x406000", "1 to 16384"},
        {"[globals]\ndeep = int at [[[[[[[[[0x406000]]]]]]]]]", "at most 8 pointers"},
    };
    for (size_t i = 0; i < COUNT_OF(globals); i++) {
        assert_refused(globals[i][1], "verify", FIXTURE("steps.podtrace"), "--profile",
                       edited_profile("b.ini", "[globals]", globals[i][0]));
    }
}

static void too_many_sections_and_keys(void **unused)
{
    (void)unused;
    const char *race = scratch_text("a.race", "[race]\n");
    assert_refused(":100001: the file has more than the limit of 100,000 sections", "verify",
                   lengthened("b.race", race, "[prop ", "]", 100000));
    assert_refused(":500002: the file has more than the limit of 500,000 keys", "verify",
                   lengthened("b.race", race, "", "=", 500001));
}

static void too_many_faces_in_a_race(void **unused)
{
    (void)unused;
    const char *start = scratch_text("a.race", "[track]\nclosed = no\nwidth = 3\nwalls = none\n");
    assert_refused("must be 0 to 1000000", "verify",
                   lengthened("b.race", start, "[piece p", "]\nleft = 360\nradius = 3", 3500));
}

static void too_much_in_a_profile(void **unused)
{
    (void)unused;
    const char *trace = FIXTURE("steps.podtrace");
    const char *profile = edited_profile("a.ini", "[globals]", "[globals]");
    assert_refused("at most 1024 [stub]", "verify", trace, "--profile",
                   lengthened("b.ini", profile, "[stub s", "]", 1024));
    /* Counts may be in the original's memory, so these are found once it runs. */
    check_refused(run_limited(6000000, "verify", trace, "--profile",
                              edited_profile("b.ini", "count = [car_count]", "count = 33")),
                  "1 to 32");
    check_refused(
        run_limited(6000000, "verify", trace, "--profile",
                    lengthened("b.ini", profile, "[globals]\nmany", " = u8[4096] at cars", 4)),
        "limit of 16,384 fields");
}

static void too_many_clues(void **unused)
{
    (void)unused;
    const char *image = built_path("standin.exe");
    const char *clues = scratch_text("a.ini", "[routine first]\n");
    assert_refused("more than 128 sections", "scan", image, "--clues",
                   lengthened("b.ini", clues, "[routine r", "]", 128));
    assert_refused("more than 64 lines", "scan", image, "--clues",
                   lengthened("b.ini", clues, "clue ", " = 1 if callers 1", 65));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(huge_counts_in_texts),     cmocka_unit_test(too_many_sections_and_keys),
        cmocka_unit_test(too_many_faces_in_a_race), cmocka_unit_test(too_much_in_a_profile),
        cmocka_unit_test(too_many_clues),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
