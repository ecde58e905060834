/* The box around a road must never rule out a point that the road's edges take in. */
#include "emu/base/random.h"
#include "port/track/cover.h"
#include "tests/support/testing.h"

/* Small numbers make lines and points of triangles, and large ones make differences wrap. */
static int32_t coordinate(rng *source, uint32_t kind)
{
    const int32_t small = rng_between(source, -3, 3);
    if (kind == 0) {
        return small;
    }
    return kind == 1 ? add(times(rng_between(source, -2, 2), 1 << 30), small)
                     : wrap(rng_next(source));
}

static pod_vec corner(rng *source, uint32_t kind)
{
    const int32_t x = coordinate(source, kind);
    return (pod_vec){x, coordinate(source, kind), 0};
}

static void a_box_holds_all_that_its_road_covers(void **unused)
{
    (void)unused;
    rng source = {1};
    uint32_t ruled_out = 0;
    for (uint32_t i = 0; i < 300000; i++) {
        pod_road road = {.a = corner(&source, i % 3)};
        road.b = corner(&source, i % 3);
        road.c = corner(&source, i % 3);
        const pod_road_box box = box_around(&road);
        const pod_point point = from_above(corner(&source, rng_below(&source, 3)));
        if (is_central(point) && is_outside(&box, point)) {
            assert_false(covers(&road, point));
            ruled_out++;
        }
    }
    assert_true(ruled_out > 10000);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_box_holds_all_that_its_road_covers)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
