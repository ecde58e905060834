/* The arithmetic, and the frame cut. dot.tsv holds a real x87's results. */
#include "emu/base/memory.h"
#include "emu/base/random.h"
#include "tests/support/arena.h"
#include "tests/support/scratch.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static void dot_matches_the_x87(void **unused)
{
    (void)unused;
    FILE *file = fopen("tests/port/dot.tsv", "r");
    assert_non_null(file);
    char line[256];
    assert_non_null(fgets(line, sizeof line, file));
    assert_contains(line, "bz\tcw027f\t");
    int rows = 0;
    for (; fgets(line, sizeof line, file); rows++) {
        int32_t w[7];
        char *at = line;
        for (int i = 0; i < 7; i++) {
            w[i] = (int32_t)strtol(at, &at, 10);
        }
        assert_int_equal(pod_dot((pod_vec){w[0], w[1], w[2]}, (pod_vec){w[3], w[4], w[5]}), w[6]);
    }
    fclose(file);
    assert_int_equal(rows, 420);
}

static void helpers_round_ties_to_even(void **unused)
{
    (void)unused;
    /* Half of 1, 3 and -5 is 0.5, 1.5 and -2.5. */
    assert_vec(pod_scale((pod_vec){1, 3, -5}, FIX(0.5)), (pod_vec){0, 2, -2});
    /* (2*6 - 3*5, 3*4 - 1*6, 1*5 - 2*4) */
    assert_vec(pod_cross(VEC(1, 2, 3), VEC(4, 5, 6)), VEC(-3, 6, -3));
}

static void normalise_gives_the_old_length(void **unused)
{
    (void)unused;
    /* 3/5 and 4/5 of 65536 are 39321.6 and 52428.8. */
    pod_vec v = VEC(3, 0, -4);
    assert_int_equal(pod_normalise(&v), FIX(5));
    assert_vec(v, (pod_vec){39322, 0, -52429});
    v = VEC(0, 0, 0);
    assert_int_equal(pod_normalise(&v), 0);
    assert_vec(v, VEC(0, 0, 0));
}

/* As the notes write it, with a root that is proved in integers. */
static pod_fixed length_by_the_book(pod_vec v)
{
    uint64_t s = (uint64_t)((int64_t)v.x * v.x) + (uint64_t)((int64_t)v.y * v.y) +
                 (uint64_t)((int64_t)v.z * v.z);
    int k = 0;
    for (; s >= 24576; s >>= 2) {
        k++;
    }
    uint64_t root = 0;
    for (uint64_t bit = 1U << 24; bit; bit >>= 1) {
        if ((root + bit) * (root + bit) <= s << 32) {
            root += bit;
        }
    }
    const uint64_t result = root << k >> 16;
    return result > INT32_MAX ? INT32_MAX : (pod_fixed)result;
}

static void length_follows_the_root_table(void **unused)
{
    (void)unused;
    rng source = {1};
    for (int i = 0; i < 200000; i++) {
        const int32_t most = INT32_MAX >> rng_below(&source, 31);
        pod_vec v;
        v.x = rng_between(&source, -most - 1, most);
        v.y = rng_between(&source, -most - 1, most);
        v.z = rng_between(&source, -most - 1, most);
        assert_int_equal(pod_length(v), length_by_the_book(v));
    }
    assert_int_equal(pod_length((pod_vec){INT32_MIN, INT32_MIN, INT32_MIN}), INT32_MAX);
}

static void doubles_round_and_saturate(void **unused)
{
    (void)unused;
    assert_int_equal(FIX(0.3), 19661); /* 19660.8 */
    assert_int_equal(FIX(-0.3), -19661);
    assert_int_equal(FIX(1e9), INT32_MAX);
    assert_int_equal(FIX(-INFINITY), INT32_MIN);
    assert_int_equal(FIX(NAN), 0);
}

static void long_frames_are_cut_into_equal_steps(void **unused)
{
    (void)unused;
    /* A frame is ms x 65, within 700..30000, and a step at most 3 x 437 = 1311. */
    static const struct {
        int32_t ms, steps, step_time;
    } frames[] = {
        {-5, 1, 700},     {10, 1, 700}, /* 650 is raised */
        {20, 1, 1300},    {21, 2, 682}, /* 1365 / 2 */
        {100, 5, 1300},                 /* 6500 is 4.96 steps */
        {1000, 23, 1304},               /* 30000 is 22.9 steps */
    };
    arena *a = arena_with_cars(1);
    for (size_t i = 0; i < COUNT_OF(frames); i++) {
        a->state.frame_time = pod_frame_time(frames[i].ms);
        a->state.clock = 7;
        pod_world_step(a->world, &a->state, NULL);
        assert_int_equal(pod_frame_steps(a->world, a->state.frame_time), frames[i].steps);
        assert_int_equal(a->state.step_time, frames[i].step_time);
        assert_int_equal(a->state.clock, 7 + frames[i].step_time);
    }
    assert_int_equal(pod_frame_steps(a->world, 1311), 1);
    assert_int_equal(pod_frame_steps(a->world, 1312), 2);
    arena_close(a);
}

/* Each row of the notes' table of assumed constants begins "| `name` | word |". */
static void default_rules_are_those_of_the_notes(void **unused)
{
    (void)unused;
    const char *notes = contents_of("notes/physics.md", NULL);
    pod_rules rules = pod_default_rules();
    size_t count = 0;
    for (; pod_rule_name(count); count++) {
        char row[80];
        snprintf(row, sizeof row, "| `%s` | %d |", pod_rule_name(count), *pod_rule(&rules, count));
        assert_contains(notes, row);
    }
    assert_int_equal(count, sizeof rules / sizeof(pod_fixed));
    assert_null(pod_rule(&rules, count));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(dot_matches_the_x87),
        cmocka_unit_test(helpers_round_ties_to_even),
        cmocka_unit_test(normalise_gives_the_old_length),
        cmocka_unit_test(length_follows_the_root_table),
        cmocka_unit_test(doubles_round_and_saturate),
        cmocka_unit_test(long_frames_are_cut_into_equal_steps),
        cmocka_unit_test(default_rules_are_those_of_the_notes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
