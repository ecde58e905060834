/* Any state and any rules are safe to step. The sanitizers do most of the judging here. */
#include "tests/support/arena.h"
#include "tests/support/spoil.h"

#include <string.h>

/* Eight cars piled into a corner, by a gate and in a zone, so that every routine has work. */
static arena *open_pile_up(void)
{
    const pod_fixed in = FIX(ARENA_EDGE - 5);
    const pod_fixed out = FIX(ARENA_EDGE);
    pod_level_def def = arena_def(POD_MAX_CARS);
    def.gates = &(pod_gate){VEC(ARENA_EDGE - 3.9, ARENA_EDGE, 0), VEC(1, 0, 0), FIX(20), 0, 1};
    def.spots = &(pod_spot){VEC(0, 0, 0), VEC(1, 0, 0), VEC(0, 0, 1)};
    def.zones =
        &(pod_zone){POD_ZONE_REPAIR, {{in, in}, {out, in}, {out, out}, {in, out}}, 0, FIX(3), 1};
    def.gate_count = def.spot_count = def.zone_count = 1;
    arena *a = arena_open(&def);
    for (int i = 0; i < POD_MAX_CARS; i++) {
        arena_place(a, &a->car[i], ARENA_EDGE - 2 - i, ARENA_EDGE - 1 - 0.5 * i);
        a->car[i].velocity = VEC(30 + 3 * i, i, -20);
    }
    return a;
}

static void any_state_steps_and_a_copy_steps_alike(void **unused)
{
    (void)unused;
    arena *a = open_pile_up();
    const pod_state start = a->state;
    pod_rules rules;
    a->sim.rules = &rules;
    uint32_t kinds_seen = 0;
    rng source = {4};
    for (uint32_t trial = 0; trial < 3000; trial++) {
        a->state = start;
        a->events.count = 0;
        rules = pod_default_rules();
        spoil(&a->state, sizeof a->state, 1U << trial % 7, &source);
        spoil(&rules, sizeof rules, 1U << trial % 9, &source);
        pod_state copy = a->state;
        pod_sim silent = a->sim;
        silent.state = &copy;
        silent.events = NULL;
        for (int step = 0; step < 2; step++) {
            a->sim.run->step(&a->sim);
            silent.run->step(&silent);
        }
        assert_true(memcmp(&a->state, &copy, sizeof copy) == 0);
        for (uint32_t i = 0; i < a->events.count; i++) {
            kinds_seen |= 1U << a->events.event[i].kind;
        }
    }
    assert_int_equal(kinds_seen, (2U << POD_EVENT_LAP) - 1);
    arena_close(a);
}

static void wheel_and_part_numbers_are_clamped(void **unused)
{
    (void)unused;
    arena *a = arena_with_cars(1);
    pod_vec force = {0};
    pod_vec torque = {0};
    a->sim.run->roll_wheel(&a->sim, a->car, INT32_MAX, 0, &force, &torque);
    assert_int_equal(a->car->wheel[3].contact, POD_ROLLING);
    a->sim.run->hurt_wheel(&a->sim, a->car, INT32_MIN, 0, 0);
    assert_int_equal(a->car->wheel[0].grip, 0);
    a->sim.run->run_macro(&a->sim, a->car, 6);
    assert_int_equal(a->car->body.part[5].stage, POD_DAMAGED);
    arena_close(a);
}

static void events_past_the_last_are_counted(void **unused)
{
    (void)unused;
    arena *a = arena_with_cars(1);
    for (int i = 0; i < POD_MAX_EVENTS + 3; i++) {
        a->sim.run->put_back(&a->sim, a->car);
    }
    assert_int_equal(a->events.count, POD_MAX_EVENTS);
    assert_int_equal(a->events.dropped, 3);
    pod_world_step(a->world, &a->state, &a->events);
    assert_int_equal(a->events.count + a->events.dropped, 0);
    arena_close(a);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_state_steps_and_a_copy_steps_alike),
        cmocka_unit_test(wheel_and_part_numbers_are_clamped),
        cmocka_unit_test(events_past_the_last_are_counted),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
