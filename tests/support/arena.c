#include "tests/support/arena.h"

#include <stdlib.h>

pod_car arena_car(void)
{
    pod_car car = pod_default_car();
    for (int p = 0; p < POD_PARTS; p++) {
        const int row = p / 2 - 1;
        const int side = p % 2 ? 1 : -1;
        for (int stage = 0; stage < POD_STAGES; stage++) {
            const double size = 1 - 0.25 * stage;
            car.body.part[p].version[stage] = (pod_box){
                VEC(0.75 * size, 0.5 * size, 0.5), VEC(1.5 * size * row, 0.5 * size * side, 0)};
        }
    }
    return car;
}

pod_face arena_road(double x0, double y0, double x1, double y1, double z)
{
    return (pod_face){{VEC(x0, y0, z), VEC(x1, y0, z), VEC(x1, y1, z), VEC(x0, y1, z)}, 4, 0};
}

pod_face arena_wall(double x0, double y0, double x1, double y1)
{
    return (pod_face){{VEC(x0, y0, -1), VEC(x1, y1, -1), VEC(x1, y1, 20), VEC(x0, y0, 20)}, 4, 0};
}

pod_level_def arena_def(size_t cars)
{
    static pod_car grid[POD_MAX_CARS];
    static pod_face road;
    static pod_face walls[4];
    const double e = ARENA_EDGE;
    for (int i = 0; i < POD_MAX_CARS; i++) {
        grid[i] = arena_car();
        grid[i].position.y = FIX(10 * i);
    }
    road = arena_road(-e, -e, e, e, 0);
    walls[0] = arena_wall(e, -e, e, e);
    walls[1] = arena_wall(e, e, -e, e);
    walls[2] = arena_wall(-e, e, -e, -e);
    walls[3] = arena_wall(-e, -e, e, -e);

    pod_level_def def = pod_default_level_def();
    def.damage_mode = POD_DAMAGE_SECTOR;
    def.cars = grid;
    def.car_count = cars;
    def.roads = &road;
    def.road_count = 1;
    def.walls = walls;
    def.wall_count = 4;
    return def;
}

pod_world *arena_world(const pod_level_def *def)
{
    pod_error why;
    pod_level level;
    assert_ok(pod_level_build(def, &level, &why), why);
    pod_world_def world_def = pod_default_world_def();
    world_def.level = level.bytes;
    world_def.level_size = level.size;
    pod_world *world = pod_world_create(&world_def, &why);
    pod_level_free(&level);
    assert_ok(world, why);
    return world;
}

arena *arena_open(const pod_level_def *def)
{
    pod_world *world = arena_world(def);
    arena *a = calloc(1, sizeof *a);
    assert_non_null(a);
    a->world = world;
    pod_world_start(world, &a->state);
    a->state.frame_time = ARENA_STEP;
    a->state.step_time = ARENA_STEP;
    a->sim = pod_sim_make(world, &a->state, &a->events);
    a->car = a->state.car;
    return a;
}

arena *arena_with_cars(size_t cars)
{
    const pod_level_def def = arena_def(cars);
    return arena_open(&def);
}

void arena_close(arena *a)
{
    pod_world_destroy(a->world);
    free(a);
}

void arena_place(arena *a, pod_car *car, double x, double y)
{
    const pod_fixed step_time = a->state.step_time;
    car->position = VEC(x, y, 0.6);
    car->anchor = car->position;
    a->state.step_time = 0;
    a->sim.run->model_place(&a->sim, car);
    a->state.step_time = step_time;
}

void arena_run(arena *a, double seconds)
{
    const pod_fixed end = a->state.clock + FIX(seconds);
    while (a->state.clock < end) {
        pod_world_step(a->world, &a->state, &a->events);
    }
}

const pod_event *arena_event(const arena *a, pod_event_kind kind)
{
    for (uint32_t i = 0; i < a->events.count; i++) {
        if (a->events.event[i].kind == kind) {
            return &a->events.event[i];
        }
    }
    return NULL;
}

void check_vec(pod_vec actual, pod_vec expected, const char *file, int line)
{
    if (actual.x != expected.x || actual.y != expected.y || actual.z != expected.z) {
        fail_test_at(file, line, "(%d, %d, %d) is not (%d, %d, %d)", actual.x, actual.y, actual.z,
                     expected.x, expected.y, expected.z);
    }
}

void check_about(pod_fixed actual, double low, double high, const char *file, int line)
{
    const double value = pod_fixed_to_double(actual);
    if (value < low || value > high) {
        fail_test_at(file, line, "%g is not between %g and %g", value, low, high);
    }
}
