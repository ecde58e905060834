/* The step, and the order of things in it. */
#include "emu/standin/physics/routines.h"

enum {
    LONGEST_STEP = 3 * STEP_UNIT
};

int32_t steps_in_frame(fixed time)
{
    return (clamp(time, SHORTEST_FRAME, LONGEST_FRAME) + LONGEST_STEP - 1) / LONGEST_STEP;
}

fixed cut_frame(fixed time)
{
    return clamp(time, SHORTEST_FRAME, LONGEST_FRAME) / steps_in_frame(time);
}

void step(void)
{
    step_time = cut_frame(frame_time);
    race_clock += step_time;
    for (int32_t i = 0; i < car_count; i++) {
        car_step(&cars[i]);
    }
    collision_pass();
    rank_cars();
}

void car_step(Car *car)
{
    const Vector from = car->anchor;
    car->sound = 0;
    work_controls(car);

    const fixed thrust = run_engine(car);
    Vector force = vector(0, 0, 0);
    Vector torque = vector(0, 0, 0);
    for (int32_t w = 0; w < WHEELS; w++) {
        roll_wheel(car, w, thrust, &force, &torque);
    }
    move_body(car, &force, &torque);

    hit_floor(car);
    hit_walls(car);
    pass_gate(car, &from);
    visit_zones(car);
    recover(car);
    model_place(car);
}
