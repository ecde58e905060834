/* Gates, places, zones and put-backs. */
#include "tests/support/arena.h"

/* Two cars, and gates at x = 10 and x = 20. Two spots lead to the second. */
static arena *open_course(void)
{
    const pod_gate gates[] = {{VEC(10, 0, 0), VEC(1, 0, 0), FIX(5), 0, 0},
                              {VEC(20, 0, 0), VEC(1, 0, 0), FIX(5), 0, 2}};
    const pod_spot spots[] = {{VEC(12, 0, 0), VEC(1, 0, 0), VEC(0, 0, 1)},
                              {VEC(18, 0, 0), VEC(0, 1, 0), VEC(0, 0, 1)}};
    pod_level_def def = arena_def(2);
    def.laps = 1;
    def.gates = gates;
    def.gate_count = 2;
    def.spots = spots;
    def.spot_count = 2;
    return arena_open(&def);
}

/* Takes car 1 from one x to another, a second later. */
static void travel(arena *a, double from_x, double to_x, double y)
{
    const pod_vec from = VEC(from_x, y, 0.6);
    a->state.clock += POD_ONE;
    arena_place(a, &a->car[1], to_x, y);
    a->sim.run->pass_gate(&a->sim, &a->car[1], &from);
}

static void gates_count_only_in_order_and_forwards(void **unused)
{
    (void)unused;
    arena *a = open_course();
    travel(a, 19, 21, 0);
    travel(a, 11, 9, 0);
    travel(a, 9, 11, 6);
    assert_int_equal(a->car[1].race.gates_passed, 0);
    travel(a, 9, 10, 0);
    assert_int_equal(a->car[1].race.gates_passed, 1);
    assert_int_equal(a->car[1].race.lap, 1);
    arena_close(a);
}

static void a_lap_is_timed_and_ends_the_race(void **unused)
{
    (void)unused;
    arena *a = open_course();
    const pod_race_record *race = &a->car[1].race;
    for (int lap = 0; lap < 3; lap++) {
        travel(a, 9, 11, 0);
        travel(a, 19, 21, 0);
    }
    assert_int_equal(race->finished, 1);
    assert_int_equal(race->gates_passed, 3);
    assert_int_equal(race->last_lap, FIX(2));
    assert_int_equal(a->events.count, 1);
    assert_non_null(arena_event(a, POD_EVENT_LAP));
    arena_close(a);
}

static void places_go_by_gates_then_time_then_number(void **unused)
{
    (void)unused;
    arena *a = arena_with_cars(4);
    a->car[0].race.gate_time = 1;
    a->car[3].race = (pod_race_record){.gates_passed = 1, .gate_time = 9};
    a->sim.run->rank_cars(&a->sim);
    static const int32_t places[] = {4, 2, 3, 1};
    for (int i = 0; i < 4; i++) {
        assert_int_equal(a->car[i].race.place, places[i]);
    }
    arena_close(a);
}

static void a_car_is_put_back_on_the_nearest_spot_or_its_start(void **unused)
{
    (void)unused;
    arena *a = open_course();
    pod_car *car = &a->car[1];
    arena_place(a, car, 16, 50);
    car->race.next_gate = 1;
    a->sim.run->put_back(&a->sim, car);
    assert_vec(car->position, VEC(18, 0, 0.75));
    assert_vec(car->axes.left, VEC(-1, 0, 0));
    car->race.next_gate = 0;
    a->sim.run->put_back(&a->sim, car);
    assert_vec(car->position, VEC(0, 10, 0.6));
    arena_close(a);
}

static void a_stuck_car_is_put_back_after_three_seconds(void **unused)
{
    (void)unused;
    arena *a = arena_with_cars(1);
    a->car->input.throttle = POD_ONE;
    for (int step = 1; step <= 3 * 64; step++) {
        a->car->over_road = 1;
        a->sim.run->recover(&a->sim, a->car);
        assert_int_equal(a->car->count.put_backs, step == 3 * 64);
    }
    arena_close(a);
}

/* Clockwise, 4 m square. */
static pod_zone zone_at(int32_t kind, double x)
{
    return (pod_zone){
        kind,
        {{FIX(x - 2), FIX(-2)}, {FIX(x - 2), FIX(2)}, {FIX(x + 2), FIX(2)}, {FIX(x + 2), FIX(-2)}},
        0,
        FIX(3),
        FIX(1)};
}

static void zones_repair_and_shield(void **unused)
{
    (void)unused;
    const pod_zone zones[] = {zone_at(POD_ZONE_REPAIR, 0), zone_at(POD_ZONE_DAMAGE_OFF, 10),
                              zone_at(POD_ZONE_DAMAGE_ON, 20)};
    pod_level_def def = arena_def(1);
    def.zones = zones;
    def.zone_count = 3;
    arena *a = arena_open(&def);
    const pod_car when_new = *a->car;
    a->sim.run->damage(&a->sim, a->car, 63, INT32_MAX);
    arena_run(a, 63.0 / 64);
    assert_int_equal(a->car->count.repairs, 0);
    arena_run(a, 2);
    assert_int_equal(a->car->count.repairs, 1);
    assert_memory_equal(&a->car->body, &when_new.body, sizeof when_new.body);
    assert_int_equal(a->car->wheel[0].grip, when_new.wheel[0].grip);

    for (int x = 5; x <= 25; x += 5) {
        arena_place(a, a->car, x, 0);
        a->sim.run->visit_zones(&a->sim, a->car);
        assert_int_equal(a->car->shielded, x == 10 || x == 15);
    }
    arena_close(a);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(gates_count_only_in_order_and_forwards),
        cmocka_unit_test(a_lap_is_timed_and_ends_the_race),
        cmocka_unit_test(places_go_by_gates_then_time_then_number),
        cmocka_unit_test(a_car_is_put_back_on_the_nearest_spot_or_its_start),
        cmocka_unit_test(a_stuck_car_is_put_back_after_three_seconds),
        cmocka_unit_test(zones_repair_and_shield),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
