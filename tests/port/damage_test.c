/* Rules 9 to 14, and macros. */
#include "emu/base/memory.h"
#include "tests/support/arena.h"

enum {
    FULL = 2000000,
    FRONT = 1 << POD_PART_FRONT_RIGHT | 1 << POD_PART_FRONT_LEFT,
    REAR = 1 << POD_PART_REAR_RIGHT | 1 << POD_PART_REAR_LEFT
};

static void assert_lost(const pod_car *car, uint32_t parts, int32_t each)
{
    for (int p = 0; p < POD_PARTS; p++) {
        assert_int_equal(car->body.part[p].health, parts >> p & 1 ? FULL - each : FULL);
    }
}

static void smash(arena *a, uint32_t parts)
{
    a->sim.run->damage(&a->sim, a->car, parts, INT32_MAX);
}

static void rule_9_six_parts_start_with_two_million(void **unused)
{
    (void)unused;
    arena *a = arena_with_cars(1);
    assert_int_equal(POD_PARTS, 6);
    for (int p = 0; p < POD_PARTS; p++) {
        assert_int_equal(a->car->body.part[p].health, 2000000);
        assert_int_equal(a->car->body.part[p].stage, POD_GOOD);
        assert_int_equal(a->car->body.part[p].macro, 10 * p);
    }
    assert_vec(a->car->hull.half, VEC(2.25, 1, 0.5));
    arena_close(a);
}

static void rule_10_a_hard_hit_shares_out_half_its_strength(void **unused)
{
    (void)unused;
    /* At 10 m/s, each of two equal cars changes speed by 851970 / 2. The strength is 4 times that,
     * so half of it is 851970: 141995 for each of six parts, or 425985 for each of two. */
    static const struct {
        int32_t mode;
        uint32_t first, second;
        int32_t each;
    } cases[] = {{POD_DAMAGE_OFF, 0, 0, 0},
                 {POD_DAMAGE_GLOBAL, 63, 63, 141995},
                 {POD_DAMAGE_SECTOR, FRONT, REAR, 425985},
                 {3, 0, 0, 0}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        arena *a = arena_with_cars(2);
        a->state.damage_mode = cases[i].mode;
        arena_place(a, &a->car[1], 4, 0);
        a->car[0].velocity.x = FIX(10);
        a->sim.run->collision_pass(&a->sim);
        assert_lost(&a->car[0], cases[i].first, cases[i].each);
        assert_lost(&a->car[1], cases[i].second, cases[i].each);
        arena_close(a);
    }
}

static void rule_10_a_remainder_is_lost_and_a_shield_holds(void **unused)
{
    (void)unused;
    arena *a = arena_with_cars(1);
    a->sim.run->damage(&a->sim, a->car, 0xFFC0 | 7, 23); /* 23 / 2 = 11, and 11 / 3 = 3 */
    a->sim.run->damage(&a->sim, a->car, 7, -1000);
    a->car->shielded = 1;
    smash(a, 63);
    assert_lost(a->car, 7, 3);
    arena_close(a);
}

static void rule_11_a_part_without_health_is_swapped(void **unused)
{
    (void)unused;
    arena *a = arena_with_cars(1);
    const pod_part *part = &a->car->body.part[POD_PART_FRONT_LEFT];
    a->sim.run->damage(&a->sim, a->car, 1 << POD_PART_FRONT_LEFT, 2 * (FULL - 1));
    assert_int_equal(part->stage, POD_GOOD);
    a->sim.run->damage(&a->sim, a->car, 1 << POD_PART_FRONT_LEFT, 2);
    assert_int_equal(part->stage, POD_DAMAGED);
    assert_int_equal(part->health, FULL / 4 * 3);
    assert_int_equal(part->macro, 10 * POD_PART_FRONT_LEFT + 5);
    assert_memory_equal(&part->box, &part->version[POD_DAMAGED], sizeof part->box);

    smash(a, 1 << POD_PART_FRONT_LEFT); /* however hard, one hit is one stage */
    assert_int_equal(part->stage, POD_RUINED);
    assert_int_equal(part->health, FULL / 2);
    smash(a, 1 << POD_PART_FRONT_LEFT);
    assert_int_equal(part->health, 0);
    assert_int_equal(a->car->count.parts_broken, 2);
    arena_close(a);
}

static void rule_11_the_collision_box_follows_the_parts(void **unused)
{
    (void)unused;
    arena *a = arena_with_cars(1);
    smash(a, FRONT);
    /* The nose is now at 0.75 x 2.25 = 1.6875, and the tail still at -2.25. */
    assert_vec(a->car->hull.half, VEC(1.96875, 1, 0.5));
    assert_vec(a->car->hull.centre, VEC(-0.28125, 0, 0));
    arena_close(a);
}

static void rule_12_a_broken_part_hurts_its_wheels(void **unused)
{
    (void)unused;
    /* Grip is 1.25 = 81920: 95% of it is 77824, and 97% is 1.25 x 63570 = 79462.5, rounded up.
     * Rolling friction is 983, and a corner adds 1966. One bit for each wheel: */
    static const uint32_t hurt[POD_PARTS] = {2, 8, 1 | 2, 4 | 8, 1, 4};
    for (int p = 0; p < POD_PARTS; p++) {
        arena *a = arena_with_cars(1);
        const bool corner = p != POD_PART_SIDE_RIGHT && p != POD_PART_SIDE_LEFT;
        const int32_t lowered = corner ? 77824 : 79463;
        smash(a, 1U << p);
        for (int w = 0; w < POD_WHEELS; w++) {
            const bool is_hurt = hurt[p] >> w & 1;
            assert_int_equal(a->car->wheel[w].grip, is_hurt ? lowered : 81920);
            assert_int_equal(a->car->wheel[w].traction, is_hurt ? lowered : 81920);
            assert_int_equal(a->car->wheel[w].friction, is_hurt && corner ? 983 + 1966 : 983);
        }
        arena_close(a);
    }
}

static void rule_13_a_wall_damages_in_the_same_way(void **unused)
{
    (void)unused;
    arena *a = arena_with_cars(1);
    arena_place(a, a->car, ARENA_EDGE - 2, 0);
    a->car->velocity.x = FIX(10);
    a->sim.run->hit_walls(&a->sim, a->car);
    /* Square on at 10 m/s: 10 x 19661 comes back, and half of 4 x 10 goes to two parts. */
    assert_vec(a->car->position, VEC(ARENA_EDGE - 2.25, 0, 0.6));
    assert_vec(a->car->velocity, (pod_vec){-196610, 0, 0});
    assert_lost(a->car, FRONT, FIX(10));
    assert_int_equal(a->car->sound, 80);
    arena_close(a);
}

static void rule_13_it_happens_in_the_cars_own_step(void **unused)
{
    (void)unused;
    arena *a = arena_with_cars(1);
    arena_place(a, a->car, ARENA_EDGE - 2.3, 0);
    a->car->velocity.x = FIX(10);
    a->sim.run->car_step(&a->sim, a->car);
    assert_int_equal(a->car->count.wall_hits, 1);
    assert_true(a->car->body.part[POD_PART_FRONT_LEFT].health < FULL);
    arena_close(a);
}

static void rule_14_damage_writes_no_record_for_the_display(void **unused)
{
    (void)unused;
    arena *a = arena_with_cars(1);
    pod_state expected = a->state;
    expected.car[0].body.part[0].health -= 500;
    a->sim.run->damage(&a->sim, a->car, 1, 1000);
    assert_memory_equal(&a->state, &expected, sizeof expected);
    /* A display can keep its own from the events. */
    const pod_event *event = arena_event(a, POD_EVENT_DAMAGE);
    assert_non_null(event);
    assert_int_equal(event->other, 0);
    assert_int_equal(event->amount, 500);
    arena_close(a);
}

static void a_level_can_bring_its_own_chains(void **unused)
{
    (void)unused;
    /* Out of order, and the part arms the same chain again, which is no loop. */
    static const pod_macro_op ops[] = {
        {POD_OP_NEXT, 2, -1}, {POD_OP_HEALTH, POD_ONE / 8, 0}, {POD_OP_STAGE, 2, 1}};
    pod_level_def def = arena_def(1);
    def.macros = ops;
    def.macro_count = 3;
    def.first_macro[0] = 2;
    arena *a = arena_open(&def);
    smash(a, REAR);
    smash(a, REAR);
    assert_int_equal(a->car->body.part[0].stage, POD_RUINED);
    assert_int_equal(a->car->body.part[0].health, FULL / 8);
    assert_int_equal(a->car->body.part[1].stage, POD_GOOD); /* it has no macro */
    assert_int_equal(a->car->count.parts_broken, 2);
    arena_close(a);
}

static void a_macro_outside_the_table_is_null(void **unused)
{
    (void)unused;
    arena *a = arena_with_cars(1);
    a->car->body.part[0].macro = 60;
    a->car->body.part[1].macro = -2;
    smash(a, REAR);
    assert_int_equal(a->car->count.parts_broken, 0);
    arena_close(a);
}

static void unsound_chains_are_refused(void **unused)
{
    (void)unused;
    static const struct {
        pod_macro_op second;
        const char *message;
    } cases[] = {
        {{POD_OP_BOX, 1, 0}, "loops: operation 1 leads back to operation 0"},
        {{POD_OP_BOX, 1, 1}, "loops: operation 1 leads back to operation 1"},
        {{POD_OP_BOX, 1, 2}, "macro operation 1 points nowhere: there is no operation 2"},
        {{POD_OP_NEXT, -2, -1}, "the value of macro operation 1 points nowhere"},
        {{POD_OP_BOX, 3, -1}, "macro operation 1: value is 3, but must be 0 to 2"},
        {{POD_OP_WHEEL, 4, -1}, "must be 0 to 3"},
        {{POD_OP_PAIR, 2, -1}, "must be 0 to 1"},
        {{7, 0, -1}, "macro operation 1: type is 7"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const pod_macro_op ops[] = {{POD_OP_STAGE, 1, 1}, cases[i].second};
        pod_level_def def = arena_def(1);
        def.macros = ops;
        def.macro_count = 2;
        pod_level level;
        pod_error why;
        assert_false(pod_level_build(&def, &level, &why));
        assert_contains(why.text, cases[i].message);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rule_9_six_parts_start_with_two_million),
        cmocka_unit_test(rule_10_a_hard_hit_shares_out_half_its_strength),
        cmocka_unit_test(rule_10_a_remainder_is_lost_and_a_shield_holds),
        cmocka_unit_test(rule_11_a_part_without_health_is_swapped),
        cmocka_unit_test(rule_11_the_collision_box_follows_the_parts),
        cmocka_unit_test(rule_12_a_broken_part_hurts_its_wheels),
        cmocka_unit_test(rule_13_a_wall_damages_in_the_same_way),
        cmocka_unit_test(rule_13_it_happens_in_the_cars_own_step),
        cmocka_unit_test(rule_14_damage_writes_no_record_for_the_display),
        cmocka_unit_test(a_level_can_bring_its_own_chains),
        cmocka_unit_test(a_macro_outside_the_table_is_null),
        cmocka_unit_test(unsound_chains_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
