/* The default car. Its figures are our own. */
#include "../maths/vector.h"
#include "podphys/level.h"

/* For constants above 0. */
#define FIXED(value) ((pod_fixed)(((int64_t)(2.0 * POD_ONE * (value)) + 1) / 2))

static const pod_vec body_size = {FIXED(4), FIXED(1.9), FIXED(1)};
static const pod_fixed body_floor = FIXED(0.4); /* below the centre */

static const pod_engine engine = {
    .gears = 5,
    .ratio = {FIXED(12), FIXED(9), FIXED(6.75), FIXED(5.06), FIXED(3.8)},
    .shift_up = FIXED(6500),
    .shift_down = FIXED(3500),
    .torque = {FIXED(170), FIXED(195), FIXED(220), FIXED(245), FIXED(268), FIXED(288), FIXED(305),
               FIXED(320), FIXED(332), FIXED(341), FIXED(345), FIXED(341), FIXED(330), FIXED(314),
               FIXED(294), FIXED(270)},
};

static pod_wheel make_wheel(int32_t number)
{
    const bool in_front = number == POD_WHEEL_FRONT_RIGHT || number == POD_WHEEL_FRONT_LEFT;
    const bool on_left = number == POD_WHEEL_FRONT_LEFT || number == POD_WHEEL_REAR_LEFT;
    return (pod_wheel){
        .position = {in_front ? FIXED(1.3) : -FIXED(1.3), on_left ? FIXED(0.82) : -FIXED(0.82),
                     FIXED(0.28)},
        .radius = FIXED(0.32),
        .stiffness = FIXED(26400),
        .viscosity = FIXED(2200),
        .z_unloaded = FIXED(0.38),
        .z_max = FIXED(0.43),
        .z_min = FIXED(0.16),
        .grip = FIXED(1.25),
        .traction = FIXED(1.25),
        .friction = FIXED(0.015),
    };
}

/* The parts tile the body in thirds and halves. They shrink towards the middle of the car as they
 * are damaged, but keep their floor. */
static pod_box make_part_box(int32_t part, int32_t stage)
{
    static const pod_fixed size_at[POD_STAGES] = {FIXED(1), FIXED(0.9), FIXED(0.8)};
    const pod_vec when_new = {body_size.x / 6, body_size.y / 4, body_size.z / 2};
    const pod_vec half = scale(when_new, size_at[stage]);
    const int32_t row = part / 2 - 1; /* rear, side, front */
    const int32_t side = part % 2 ? 1 : -1;
    return (pod_box){half, {2 * row * half.x, side * half.y, body_floor - half.z}};
}

pod_car pod_default_car(void)
{
    pod_car car = {
        .position = {0, 0, FIXED(0.6)},
        .axes = {{POD_ONE, 0, 0}, {0, POD_ONE, 0}, {0, 0, POD_ONE}},
        .mass = FIXED(1100),
        .inertia = {FIXED(450), FIXED(1580), FIXED(1800)},
        .gravity_factor = POD_ONE,
        .drag = FIXED(0.4),
        .fin_front = FIXED(0.4),
        .fin_rear = FIXED(0.6),
        .drive = POD_DRIVE_ALL,
        .steering = {.limit = FIXED(0.55), .speed = FIXED(2), .return_speed = FIXED(3)},
        .brakes = {.balance = FIXED(0.8), .slope = FIXED(4), .force = FIXED(11000)},
        .engine = engine,
        .body.full_health = POD_PART_HEALTH,
    };
    for (int32_t w = 0; w < POD_WHEELS; w++) {
        car.wheel[w] = make_wheel(w);
    }
    for (int32_t p = 0; p < POD_PARTS; p++) {
        for (int32_t stage = 0; stage < POD_STAGES; stage++) {
            car.body.part[p].version[stage] = make_part_box(p, stage);
        }
    }
    return car;
}
