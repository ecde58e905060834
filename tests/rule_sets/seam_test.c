/* The seam, with a rule set of the test's own; and the props that a level places. */
#include "tests/support/testing.h"

#include <podphys/podphys.h>

#define METRES(n) ((n)*POD_ONE)

/* Two cars in line on a wide road, the first rolling towards the second. */
static pod_world *world_with(const pod_prop *props, size_t count)
{
    const pod_face road = {{{METRES(-99), METRES(-99), 0},
                            {METRES(99), METRES(-99), 0},
                            {METRES(99), METRES(99), 0},
                            {METRES(-99), METRES(99), 0}},
                           4,
                           0};
    pod_car cars[2] = {pod_default_car(), pod_default_car()};
    cars[0].velocity.x = METRES(10);
    cars[1].position.x = METRES(8);
    pod_level_def plan = pod_default_level_def();
    plan.damage_mode = POD_DAMAGE_SECTOR;
    plan.cars = cars;
    plan.car_count = 2;
    plan.roads = &road;
    plan.road_count = 1;
    plan.props = props;
    plan.prop_count = count;
    pod_level level;
    pod_error error;
    assert_ok(pod_level_build(&plan, &level, &error), error);
    pod_world_def def = pod_default_world_def();
    def.level = level.bytes;
    def.level_size = level.size;
    pod_world *world = pod_world_create(&def, &error);
    assert_ok(world, error);
    pod_level_free(&level);
    return world;
}

static void give_effect(const pod_sim *sim, const void *own, int32_t car, pod_handling *effect)
{
    (void)sim;
    (void)car;
    *effect = *(const pod_handling *)own;
}

static pod_car drive_under(const pod_rule_set *set, pod_handling effect)
{
    static pod_state state;
    static pod_events events;
    pod_world *world = world_with(NULL, 0);
    pod_rule_set_start(set, world, &state, &effect);
    state.frame_time = pod_frame_time(20);
    state.car[0].input.throttle = POD_ONE;
    for (int32_t step = 0; step < 100; step++) {
        pod_rule_set_step(set, world, &state, &effect, &events);
    }
    pod_world_destroy(world);
    assert_int_equal(state.contacts, 0);
    return state.car[0];
}

static void each_effect_reaches_the_drive_model_and_leaves_no_mark(void **unused)
{
    (void)unused;
    const pod_rule_set set = {.name = "test", .handling = give_effect};
    const pod_handling none = {{POD_ONE, POD_ONE, POD_ONE, POD_ONE}, POD_ONE, 0, true};
    const pod_car ghost = drive_under(pod_rule_set_named("ghost"), none);
    const pod_car plain = drive_under(&set, none);
    assert_memory_equal(&ghost, &plain, sizeof plain);
    assert_true(plain.position.x > METRES(20));

    pod_handling effect = none;
    effect.torque = POD_ONE / 5;
    assert_true(drive_under(&set, effect).velocity.x < plain.velocity.x - METRES(5));
    effect = none;
    effect.steering_pull = POD_ONE / 20;
    const pod_car pulled = drive_under(&set, effect);
    assert_true(pulled.position.y > METRES(2));
    assert_int_equal(pulled.input.steer, 0);
    const pod_car sliding = drive_under(&set, (pod_handling){.torque = POD_ONE, .in_play = true});
    assert_true(sliding.velocity.x <= METRES(10));
    assert_int_equal(sliding.wheel[0].grip, plain.wheel[0].grip);
    assert_int_equal(drive_under(&set, (pod_handling){.in_play = false}).position.x, 0);
}

static void count_near(void *user, const pod_prop *prop)
{
    *(int32_t *)user += prop->position.x == METRES(50);
}

static void props_are_found_by_kind_and_by_place(void **unused)
{
    (void)unused;
    const pod_prop props[] = {
        {.kind = POD_PROP_MINE, .position.x = METRES(50)},
        {.kind = POD_PROP_OIL, .position.x = METRES(50), .radius = METRES(3)},
        {.kind = POD_PROP_MINE, .position.x = METRES(7)},
    };
    pod_world *world = world_with(props, 3);
    size_t count = 0;
    const pod_prop *mines = pod_world_props(world, POD_PROP_MINE, &count);
    assert_int_equal(count, 2);
    assert_int_equal(mines[1].position.x, METRES(7));
    assert_null(pod_world_props(world, POD_PROP_ROCK, &count));
    int32_t seen = 0;
    pod_world_visit_props(world, (pod_vec){METRES(38), 0, 0}, count_near, &seen);
    assert_int_equal(seen, 1);
    pod_world_destroy(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_effect_reaches_the_drive_model_and_leaves_no_mark),
        cmocka_unit_test(props_are_found_by_kind_and_by_place),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
