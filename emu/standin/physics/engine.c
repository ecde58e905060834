/* The controls, the gearbox and the engine. */
#include "emu/standin/physics/routines.h"

/* The torque curve reaches the shift-up speed at this point. */
enum {
    SHIFT_UP_POINT = 14
};

static void approach(fixed *value, fixed target, fixed rate)
{
    *value += limit(target - *value, times(rate, step_time));
}

void work_controls(Car *car)
{
    const fixed target = times(limit(car->input.steer, ONE), car->steering_limit);
    const bool returning = magnitude(target) < magnitude(car->steering_angle);
    approach(&car->steering_angle, target, returning ? car->steering_return : car->steering_speed);
    approach(&car->brake_pressure, clamp(car->input.brake, 0, ONE), car->brake_slope);
}

static void change_gear(Car *car, fixed speed, fixed wheel_rpm)
{
    const int32_t top = clamp(car->gears, 1, MAX_GEARS) - 1;
    int32_t gear = lesser(car->gear, top);
    const fixed rpm = times(wheel_rpm, car->ratio[gear]);
    if (speed > 0 && rpm > car->shift_up && gear < top) {
        gear++;
    } else if (rpm < car->shift_down && gear > 0) {
        gear--;
    }
    car->gear = (uint8_t)gear;
}

fixed run_engine(Car *car)
{
    const fixed speed = dot(&car->velocity, &car->axes.forward);
    const fixed radius = car->wheels[1].radius;
    const fixed wheel_rpm = times(over(magnitude(speed), radius), RPM_PER_RADIAN);
    change_gear(car, speed, wheel_rpm);
    const fixed ratio = car->ratio[car->gear];
    car->rpm = times(wheel_rpm, ratio);

    const fixed on_curve = clamp(over(car->rpm, car->shift_up), 0, 2 * ONE) * SHIFT_UP_POINT;
    const int32_t point = on_curve >> 16;
    if (point >= TORQUE_POINTS - 1) {
        return 0; /* the rev limiter */
    }
    const fixed rise = car->torque[point + 1] - car->torque[point];
    const fixed torque = car->torque[point] + times(rise, on_curve & (ONE - 1));
    const fixed pull = times(times(torque, limit(car->input.throttle, ONE)), ratio);
    return over(pull, times(radius, car->mass));
}
