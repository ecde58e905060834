/* A small world for tests of the physics: a flat square road with a wall on each side. */
#ifndef TESTS_SUPPORT_ARENA_H
#define TESTS_SUPPORT_ARENA_H

#include "podphys/podphys.h"
#include "tests/support/testing.h"

#define FIX(value) pod_fixed_from_double(value)
#define VEC(x, y, z) ((pod_vec){FIX(x), FIX(y), FIX(z)})

enum {
    ARENA_EDGE = 1000, /* metres from the origin to each wall */
    ARENA_STEP = 1024, /* 1/64 s: both the frame time and the step time */
};

typedef struct {
    pod_world *world;
    pod_state state;
    pod_events events;
    pod_sim sim;
    pod_car *car; /* state.car */
} arena;

/* The default car with round boxes. A good part's half is (0.75, 0.5, 0.5), and so the hull's is
 * (2.25, 1, 0.5). A damaged part is 3/4 of that in x and y, and a ruined one 1/2. */
pod_car arena_car(void);

/* A level rectangle at height z. */
pod_face arena_road(double x0, double y0, double x1, double y1, double z);
/* Upright, from 1 m below the road to 20 m above it. */
pod_face arena_wall(double x0, double y0, double x1, double y1);

/* So many arena cars, at rest 10 m apart along y, facing +x. Damage is by sector. */
pod_level_def arena_def(size_t cars);

/* These fail the test if the level is refused. */
pod_world *arena_world(const pod_level_def *def);
arena *arena_open(const pod_level_def *def);
arena *arena_with_cars(size_t cars);
void arena_close(arena *a);

/* Moves a car, with its anchor and its model, at its ride height. Its wheels do not turn. */
void arena_place(arena *a, pod_car *car, double x, double y);
void arena_run(arena *a, double seconds);

/* The first event of a kind since the last step began, or NULL. */
const pod_event *arena_event(const arena *a, pod_event_kind kind);

void check_vec(pod_vec actual, pod_vec expected, const char *file, int line);
#define assert_vec(actual, ...) check_vec(actual, __VA_ARGS__, __FILE__, __LINE__)

void check_about(pod_fixed actual, double low, double high, const char *file, int line);
#define assert_about(actual, low, high) check_about(actual, low, high, __FILE__, __LINE__)

#endif
