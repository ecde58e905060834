/* The drive model is our own, so these ask only that a car behaves like one. */
#include "emu/base/memory.h"
#include "tests/support/arena.h"

static arena *open_with(pod_car car)
{
    pod_level_def def = arena_def(1);
    def.cars = &car;
    return arena_open(&def);
}

static arena *moving_at(double speed)
{
    pod_car car = pod_default_car();
    car.velocity.x = FIX(speed);
    return open_with(car);
}

static void a_dropped_car_settles_at_any_frame_rate(void **unused)
{
    (void)unused;
    for (int32_t ms = 5; ms <= 40; ms += 5) {
        arena *a = moving_at(0);
        a->state.frame_time = pod_frame_time(ms);
        a->car->position.z = FIX(2);
        arena_run(a, 4);
        /* Four springs of 24 m/s² a metre sag 0.102 m from 0.38 + 0.32. */
        assert_about(a->car->position.z, 0.59, 0.605);
        assert_about(pod_length(a->car->velocity), 0, 0.01);
        assert_about(a->car->axes.up.z, 0.999, 1.001);
        arena_close(a);
    }
}

static void it_accelerates_through_its_gears(void **unused)
{
    (void)unused;
    for (int32_t drive = POD_DRIVE_ALL; drive <= POD_DRIVE_REAR; drive++) {
        arena *a = moving_at(0);
        arena_place(a, a->car, -900, 0);
        a->car->drive = drive;
        a->car->input.throttle = POD_ONE;
        for (int second = 0; second < 30; second++) {
            const int32_t gear = a->car->engine.gear;
            arena_run(a, 1);
            assert_in_range(a->car->engine.gear, gear, gear + 1);
        }
        /* The limiter is at 6500 x 15/14 rpm, which in top gear is 61.4 m/s. */
        assert_int_equal(a->car->engine.gear, 4);
        assert_about(a->car->velocity.x, 60, 62);
        assert_about(a->car->position.y, -1, 1);
        arena_close(a);
    }
}

static void it_reverses_in_first_gear(void **unused)
{
    (void)unused;
    arena *a = moving_at(0);
    a->car->input.throttle = -POD_ONE;
    arena_run(a, 6);
    assert_int_equal(a->car->engine.gear, 0);
    assert_about(a->car->velocity.x, -20, -18); /* the limiter is at 19.4 m/s */
    arena_close(a);
}

static void it_brakes_to_a_stop(void **unused)
{
    (void)unused;
    arena *a = moving_at(30);
    a->car->input.brake = POD_ONE;
    arena_run(a, 5);
    /* 10 m/s² takes 45 m, and the pressure takes 0.25 s to build. */
    assert_about(a->car->position.x, 42, 55);
    assert_about(a->car->velocity.x, -0.01, 0.01);
    arena_close(a);
}

static void it_corners_without_rolling_over(void **unused)
{
    (void)unused;
    for (int speed = 10; speed <= 60; speed += 10) {
        arena *a = moving_at(speed);
        a->car->input = (pod_input){.throttle = FIX(0.3), .steer = POD_ONE};
        arena_run(a, 1);
        assert_true(a->car->position.y > FIX(1) && a->car->rotation.z > 0);
        for (int i = 0; i < 100; i++) {
            arena_run(a, 0.1);
            assert_about(a->car->axes.up.z, 0.98, 1.001);
        }
        arena_close(a);
    }
}

static void no_speed_carries_it_through_a_wall(void **unused)
{
    (void)unused;
    for (int speed = 8; speed <= 128; speed *= 2) {
        arena *a = moving_at(speed);
        arena_place(a, a->car, ARENA_EDGE - 5, 0);
        for (int i = 0; i < 64; i++) {
            pod_world_step(a->world, &a->state, NULL);
            assert_true(a->car->position.x < FIX(ARENA_EDGE - 1));
        }
        assert_int_equal(a->car->count.wall_hits, 1);
        assert_about(a->car->velocity.x, -0.31 * speed, -0.1 * speed);
        arena_close(a);
    }
}

static void it_glances_off_a_wall(void **unused)
{
    (void)unused;
    arena *a = moving_at(0);
    a->car->axes = (pod_axes){VEC(0.96, 0.28, 0), VEC(-0.28, 0.96, 0), VEC(0, 0, 1)};
    a->car->velocity = pod_scale(a->car->axes.forward, FIX(30));
    arena_place(a, a->car, 0, ARENA_EDGE - 4);
    arena_run(a, 2);
    assert_true(a->car->count.wall_hits > 0);
    assert_true(a->car->body.part[POD_PART_FRONT_LEFT].health < POD_PART_HEALTH);
    assert_about(a->car->velocity.x, 15, 28);
    assert_true(a->car->velocity.y <= 0);
    arena_close(a);
}

static void it_rests_on_its_roof_until_it_is_put_back(void **unused)
{
    (void)unused;
    arena *a = moving_at(0);
    a->car->axes = (pod_axes){VEC(1, 0, 0), VEC(0, -1, 0), VEC(0, 0, -1)};
    arena_run(a, 1.9);
    assert_about(a->car->position.z, 0.59, 0.61);
    assert_int_equal(a->car->count.put_backs, 0);
    arena_run(a, 0.2);
    assert_int_equal(a->car->count.put_backs, 1);
    assert_about(a->car->axes.up.z, 0.999, 1.001);
    arena_close(a);
}

static void another_mass_drives_alike(void **unused)
{
    (void)unused;
    static const double masses[] = {1100, 100, 600, 3000, 8000};
    double usual = 0;
    for (size_t i = 0; i < COUNT_OF(masses); i++) {
        pod_car car = pod_default_car();
        pod_car_reweigh(&car, FIX(masses[i]));
        arena *a = open_with(car);
        a->car->input.throttle = POD_ONE;
        arena_run(a, 5);
        if (i == 0) {
            usual = pod_fixed_to_double(a->car->velocity.x);
        }
        assert_about(a->car->velocity.x, usual - 1, usual + 1);
        assert_about(a->car->position.z, 0.5, 0.61);
        arena_close(a);
    }
}

static void another_size_keeps_its_floor(void **unused)
{
    (void)unused;
    pod_car car = pod_default_car();
    pod_car_resize(&car, VEC(8, 3.8, 2));
    arena *a = open_with(car);
    assert_about(a->car->hull.half.x, 3.999, 4.001);
    assert_about(a->car->hull.half.y, 1.899, 1.901);
    assert_about(a->car->hull.centre.z + a->car->hull.half.z, 0.399, 0.401);
    assert_about(a->car->wheel[0].position.x, 2.599, 2.601);
    assert_about(a->car->inertia.z, 4 * 1799, 4 * 1801);
    arena_close(a);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_dropped_car_settles_at_any_frame_rate),
        cmocka_unit_test(it_accelerates_through_its_gears),
        cmocka_unit_test(it_reverses_in_first_gear),
        cmocka_unit_test(it_brakes_to_a_stop),
        cmocka_unit_test(it_corners_without_rolling_over),
        cmocka_unit_test(no_speed_carries_it_through_a_wall),
        cmocka_unit_test(it_glances_off_a_wall),
        cmocka_unit_test(it_rests_on_its_roof_until_it_is_put_back),
        cmocka_unit_test(another_mass_drives_alike),
        cmocka_unit_test(another_size_keeps_its_floor),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
