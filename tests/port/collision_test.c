/* Rules 1 to 8. An arena car's hull has the half (2.25, 1, 0.5). */
#include "emu/base/memory.h"
#include "tests/support/arena.h"

/* Car 0 runs into the back of car 1, which stands 4 m ahead: an overlap of 0.5 m. */
static arena *shunt(double speed)
{
    arena *a = arena_with_cars(2);
    arena_place(a, &a->car[1], 4, 0);
    a->car[0].velocity.x = FIX(speed);
    return a;
}

typedef struct {
    int moved;
    int tests[POD_MAX_CARS][POD_MAX_CARS];
} tally;

static void count_move(const pod_sim *sim, pod_car *car)
{
    tally *seen = sim->user;
    assert_int_equal(car - sim->state->car, seen->moved++);
}

static bool count_test(const pod_sim *sim, const pod_car *a, const pod_car *b, pod_touch *touch)
{
    tally *seen = sim->user;
    assert_int_equal(seen->moved, POD_MAX_CARS);
    seen->tests[a - sim->state->car][b - sim->state->car]++;
    return pod_default_routines()->box_test(sim, a, b, touch);
}

static void rule_1_each_pair_is_tested_once_after_all_have_moved(void **unused)
{
    (void)unused;
    arena *a = arena_with_cars(8);
    tally seen = {0};
    pod_routines spies = *pod_default_routines();
    spies.car_step = count_move;
    spies.box_test = count_test;
    a->sim.run = &spies;
    a->sim.user = &seen;
    spies.step(&a->sim);
    assert_int_equal(a->state.box_tests, 8 * 7 / 2);
    for (int i = 0; i < POD_MAX_CARS; i++) {
        for (int j = 0; j < POD_MAX_CARS; j++) {
            assert_int_equal(seen.tests[i][j], i < j);
        }
    }
    arena_close(a);
}

static void rule_2_the_model_is_lowered_by_half_the_box(void **unused)
{
    (void)unused;
    arena *a = arena_with_cars(1);
    pod_car *car = a->car;
    /* On its left side, so its up is +y: the origin is 0.5 m towards -y. */
    car->position = VEC(10, 20, 30);
    car->axes = (pod_axes){VEC(1, 0, 0), VEC(0, 0, -1), VEC(0, 1, 0)};
    car->hull.centre = VEC(0.25, 0.125, 9);
    a->sim.run->model_place(&a->sim, car);
    assert_memory_equal(&car->model.axes, &car->axes, sizeof car->axes);
    assert_vec(car->model.origin, VEC(10, 19.5, 30));
    assert_vec(car->model.centre, VEC(10.25, 19.5, 29.875));
    arena_close(a);
}

static void rule_3_reaches_must_exceed_the_distance(void **unused)
{
    (void)unused;
    arena *a = shunt(0);
    pod_touch touch;
    /* 2.25 + 2.25 - 4 = 0.5, whose middle is at x = 2. */
    assert_true(a->sim.run->box_test(&a->sim, &a->car[0], &a->car[1], &touch));
    assert_vec(touch.direction, VEC(1, 0, 0));
    assert_int_equal(touch.overlap, FIX(0.5));
    assert_vec(touch.point, (pod_vec){FIX(2), 0, FIX(0.6) - FIX(0.5)});

    arena_place(a, &a->car[1], 4.5, 0);
    assert_false(a->sim.run->box_test(&a->sim, &a->car[0], &a->car[1], &touch));
    assert_int_equal(touch.overlap, 0);

    /* In the same place, the first car's forward stands in for the line. */
    arena_place(a, &a->car[1], 0, 0);
    assert_true(a->sim.run->box_test(&a->sim, &a->car[0], &a->car[1], &touch));
    assert_int_equal(touch.overlap, FIX(4.5));
    arena_close(a);
}

static void rule_3_keeps_its_false_positives(void **unused)
{
    (void)unused;
    arena *a = arena_with_cars(2);
    pod_touch touch;
    /* The sides are 0.25 m apart. But the line is (0.8, 0.6) = (52429, 39322), along which each
     * box reaches 52429 x 2.25 + 39322 = 157287, and the distance is 3.75 m = 245760. */
    arena_place(a, &a->car[1], 3, 2.25);
    assert_true(a->sim.run->box_test(&a->sim, &a->car[0], &a->car[1], &touch));
    assert_int_equal(touch.overlap, 2 * 157287 - 245760);
    arena_close(a);
}

static void rule_4_parts_are_near_within_the_margin(void **unused)
{
    (void)unused;
    arena *a = arena_with_cars(1);
    /* The front left part ends at x = 2.25, and the front right one at y = 0. */
    pod_vec point = VEC(2.75, 0.75, 0);
    assert_int_equal(a->sim.run->near_parts(&a->sim, a->car, &point), 1 << POD_PART_FRONT_LEFT);
    point.x++;
    assert_int_equal(a->sim.run->near_parts(&a->sim, a->car, &point), 0);
    arena_close(a);
}

static void rule_4_nothing_happens_unless_both_have_near_parts(void **unused)
{
    (void)unused;
    /* x = -2 is at car 0's tail and x = 6 at car 1's nose, each 3.75 m from the other car. */
    for (int x = -2; x <= 6; x += 8) {
        arena *a = shunt(10);
        const pod_state before = a->state;
        const pod_touch touch = {VEC(1, 0, 0), FIX(0.5), VEC(x, 0, 0.1)};
        a->sim.run->contact(&a->sim, &a->car[0], &a->car[1], &touch);
        assert_memory_equal(&a->state, &before, sizeof before);
        assert_int_equal(a->events.count, 0);
        arena_close(a);
    }
}

static void rule_5_the_lighter_car_takes_more(void **unused)
{
    (void)unused;
    arena *a = shunt(10);
    a->car[0].mass = FIX(1000);
    a->car[1].mass = FIX(3000);
    a->sim.run->collision_pass(&a->sim);
    /* 10 x (65536 + 19661) = 851970. 3/4 of it is 638977.5, and 1/4 is 212992.5. */
    assert_vec(a->car[0].velocity, (pod_vec){655360 - 638978, 0, 0});
    assert_vec(a->car[1].velocity, (pod_vec){212993, 0, 0});
    arena_close(a);
}

static void rule_5_the_impulse_follows_the_best_aligned_axis(void **unused)
{
    (void)unused;
    const pod_vec pushes[][2] = {
        {VEC(0.8, 0.6, 0), VEC(2, 0, 0)},
        {VEC(0.6, -0.8, 0), VEC(0, -2, 0)},
        {VEC(0, 0.6, 0.8), VEC(0, 0, 2)},
        {VEC(-0.7, 0.7, 0), VEC(-2, 0, 0)}, /* a tie */
    };
    arena *a = arena_with_cars(1);
    for (size_t i = 0; i < COUNT_OF(pushes); i++) {
        a->car->velocity = VEC(0, 0, 0);
        a->sim.run->impulse(&a->sim, a->car, &pushes[i][0], FIX(2));
        assert_vec(a->car->velocity, pushes[i][1]);
    }
    arena_close(a);
}

static void rule_6_each_car_is_pushed_by_half_the_overlap(void **unused)
{
    (void)unused;
    arena *a = shunt(-1); /* already parting, so there is no impulse */
    a->sim.run->collision_pass(&a->sim);
    assert_vec(a->car[0].position, VEC(-0.25, 0, 0.6));
    assert_vec(a->car[1].position, VEC(4.25, 0, 0.6));
    assert_vec(a->car[0].velocity, VEC(-1, 0, 0));
    assert_int_equal(a->state.contacts, 1);
    const pod_event *contact = arena_event(a, POD_EVENT_CONTACT);
    assert_non_null(contact);
    assert_int_equal(contact->other, 1);
    assert_vec(contact->normal, VEC(-1, 0, 0));
    arena_close(a);
}

static void rule_7_only_a_hard_hit_sounds(void **unused)
{
    (void)unused;
    /* Hard is above 1.5 m/s, and the volume is 8 for each m/s, up to 255. */
    static const double speeds[] = {1.5, 1.625, 10, 40};
    static const int32_t volumes[] = {0, 13, 80, 255};
    for (int i = 0; i < 4; i++) {
        arena *a = shunt(speeds[i]);
        a->sim.run->collision_pass(&a->sim);
        const pod_event *sound = arena_event(a, POD_EVENT_SOUND);
        assert_int_equal(a->car[0].sound, volumes[i]);
        assert_int_equal(a->car[1].sound, volumes[i]);
        assert_int_equal(sound ? sound->amount : 0, volumes[i]);
        arena_close(a);
    }
}

static void rule_8_each_contact_spins_the_wheels_again(void **unused)
{
    (void)unused;
    /* Cars 0 to 2 are nose to tail, and car 3 is alone. In the air, a wheel keeps its rate:
     * 8 turns a second for 1/64 s is 1/8 of a turn for each placing. */
    static const int placings[] = {2, 3, 2, 1};
    arena *a = arena_with_cars(4);
    for (int i = 0; i < 4; i++) {
        arena_place(a, &a->car[i], i < 3 ? 4 * i : 50, 0);
        a->car[i].position.z = FIX(10);
        for (int w = 0; w < POD_WHEELS; w++) {
            a->car[i].wheel[w].spin_rate = FIX(8);
        }
    }
    pod_world_step(a->world, &a->state, NULL);
    for (int i = 0; i < 4; i++) {
        for (int w = 0; w < POD_WHEELS; w++) {
            assert_int_equal(a->car[i].wheel[w].spin, placings[i] * FIX(0.125));
        }
    }
    arena_close(a);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rule_1_each_pair_is_tested_once_after_all_have_moved),
        cmocka_unit_test(rule_2_the_model_is_lowered_by_half_the_box),
        cmocka_unit_test(rule_3_reaches_must_exceed_the_distance),
        cmocka_unit_test(rule_3_keeps_its_false_positives),
        cmocka_unit_test(rule_4_parts_are_near_within_the_margin),
        cmocka_unit_test(rule_4_nothing_happens_unless_both_have_near_parts),
        cmocka_unit_test(rule_5_the_lighter_car_takes_more),
        cmocka_unit_test(rule_5_the_impulse_follows_the_best_aligned_axis),
        cmocka_unit_test(rule_6_each_car_is_pushed_by_half_the_overlap),
        cmocka_unit_test(rule_7_only_a_hard_hit_sounds),
        cmocka_unit_test(rule_8_each_contact_spins_the_wheels_again),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
