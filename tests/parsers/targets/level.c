/* The level inside a trace. One that is accepted is also raced, under each set of rules in turn. */
#include "podphys/level.h"
#include "podphys/rule_set.h"
#include "tests/parsers/targets/target.h"
#include "tests/support/testing.h"

#include <stdlib.h>

enum {
    SIDE = 8 * POD_ONE,
    STEPS = 3,
    RULE_CHOICES = 5, /* four sets, and POD's rules */
    RULES_AT = 16,    /* the count of laps also picks the rules */
};

static void add_level(const pod_level_def *def)
{
    pod_error why;
    pod_level level;
    assert_ok(pod_level_build(def, &level, &why), why);
    buffer file = {0};
    buffer_add(&file, level.bytes, level.size);
    add_seed(&file);
    pod_level_free(&level);
}

/* One of everything, so that most mutations fall on the level's structure. */
static void seed(void)
{
    const pod_car cars[] = {pod_default_car(), pod_default_car()};
    const pod_vec forward = {POD_ONE, 0, 0};
    const pod_face road = {{{-SIDE, -SIDE, 0}, {SIDE, -SIDE, 0}, {0, SIDE, 0}}, 3, 0};
    const pod_face wall = {{{POD_ONE, -SIDE, 0}, {POD_ONE, SIDE, 0}, {POD_ONE, 0, SIDE}}, 3, 0};
    const pod_gate gate = {.normal = forward, .radius = SIDE, .spot_count = 1};
    const pod_spot spot = {.forward = forward, .up = {0, 0, POD_ONE}};
    const pod_zone zone = {.kind = POD_ZONE_REPAIR,
                           .corner = {{-SIDE, -SIDE}, {SIDE, -SIDE}, {SIDE, SIDE}, {-SIDE, SIDE}},
                           .top = SIDE};
    pod_prop props[POD_PROP_KINEMATIC];
    for (int32_t i = 0; i < POD_PROP_KINEMATIC; i++) {
        props[i] = (pod_prop){.kind = i + 1,
                              .radius = POD_ONE,
                              .half_length = POD_ONE,
                              .half_width = POD_ONE,
                              .forward = forward};
    }
    pod_level_def def = pod_default_level_def();
    def.damage_mode = POD_DAMAGE_SECTOR;
    def.cars = cars;
    def.car_count = COUNT_OF(cars);
    def.roads = &road;
    def.walls = &wall;
    def.gates = &gate;
    def.spots = &spot;
    def.zones = &zone;
    def.road_count = def.wall_count = def.gate_count = def.spot_count = def.zone_count = 1;
    def.props = props;
    add_level(&def);
    def.prop_count = COUNT_OF(props);
    add_level(&def);
}

static void race_briefly(const pod_world *world, const pod_rule_set *rules)
{
    static pod_state state;
    static pod_events events;
    void *own = allocate(rules ? rules->state_size : 0, 1);
    if (rules) {
        pod_rule_set_start(rules, world, &state, own);
    } else {
        pod_world_start(world, &state);
    }
    for (int step = 0; step < STEPS; step++) {
        if (rules) {
            pod_rule_set_step(rules, world, &state, own, &events);
        } else {
            pod_world_step(world, &state, &events);
        }
    }
    free(own);
}

static bool parse(span input)
{
    pod_error error;
    pod_world_def def = pod_default_world_def();
    def.level = input.bytes;
    def.level_size = input.size;
    pod_world *world = pod_world_create(&def, &error);
    if (!world) {
        return false;
    }
    race_briefly(world, pod_rule_set_at(input.bytes[RULES_AT] % RULE_CHOICES));
    pod_world_destroy(world);
    return true;
}

const target level_target = {"level", seed, parse};
