/* One wheel's spring and tyre. Forces are for each kilogram of the car. */
#include "emu/standin/physics/routines.h"

/* A velocity or a force in the plane of the road. */
typedef struct {
    fixed along, side;
} Planar;

/* Hangs the wheel from its mount, and tells whether it reaches a road that can carry it. */
static bool lower_wheel(const Car *car, Wheel *wheel, Ground *ground)
{
    wheel->position.z = lesser(wheel->spring.z_unloaded, wheel->spring.z_max);
    Vector mount = car->position;
    add_scaled(&mount, &car->axes.forward, wheel->position.x);
    add_scaled(&mount, &car->axes.left, wheel->position.y);
    if (!road_at(&mount, ground)) {
        return false;
    }
    const fixed tilt = dot(&car->axes.up, &ground->normal);
    if (tilt <= MIN_TILT) {
        return false;
    }
    const fixed clearance = times(mount.z - ground->height, ground->normal.z);
    const fixed hang = over(clearance, tilt) - wheel->radius;
    if (hang >= wheel->position.z) {
        return false;
    }
    wheel->position.z = greater(hang, wheel->spring.z_min);
    return true;
}

static fixed spring_load(const Car *car, const Wheel *wheel, fixed rising)
{
    const Spring *spring = &wheel->spring;
    const fixed squeeze = spring->z_unloaded - wheel->position.z;
    const fixed push = times(over(spring->stiffness, car->mass), squeeze);
    const fixed damping = times(over(spring->viscosity, car->mass), rising);
    return clamp(push - damping, 0, MAX_LOAD);
}

/* Cosine and sine are the first two terms of their series. */
static Vector steered_heading(const Car *car)
{
    const fixed angle = car->steering_angle;
    const fixed square = times(angle, angle);
    Vector heading = scale(&car->axes.forward, ONE - (square >> 1));
    add_scaled(&heading, &car->axes.left, angle - times(square, angle) / 6);
    return heading;
}

static fixed share_of_thrust(const Car *car, bool in_front, fixed thrust)
{
    if (car->drive != FRONT_DRIVE && car->drive != REAR_DRIVE) {
        return thrust >> 2;
    }
    return in_front == (car->drive == FRONT_DRIVE) ? thrust >> 1 : 0;
}

/* The most that the brake and rolling friction can hold back. */
static fixed holding_force(const Car *car, const Wheel *wheel, bool in_front)
{
    const fixed share = in_front ? car->brake_balance : ONE - car->brake_balance;
    const fixed braking = over(times(car->brake_pressure, car->brake_force), car->mass);
    return (times(braking, share) >> 1) + times(wheel->tyre.friction, wheel->load);
}

/* Gives as much of the wanted force as the tyre can, and notes whether it slides. */
static Planar grip_road(Wheel *wheel, const Ground *ground, Planar wanted)
{
    const fixed pressed = times(wheel->load, ONE - ground->slipperiness * SLIP_LOSS);
    const fixed along = limit(wanted.along, times(wheel->tyre.traction, pressed));
    fixed most_side = times(wheel->tyre.grip, pressed);
    if (along != wanted.along) {
        most_side = times(most_side, SLIDE_GRIP);
    }
    const fixed side = limit(wanted.side, most_side);
    wheel->contact = along == wanted.along && side == wanted.side ? ROLLING : SLIDING;
    return (Planar){along, side};
}

void roll_wheel_body(Car *car, int32_t number, fixed thrust, Vector *force, Vector *torque)
{
    number = clamp(number, 0, WHEELS - 1);
    Wheel *wheel = &car->wheels[number];
    const bool in_front = number % 2 == 0;
    wheel->load = 0;
    wheel->contact = IN_THE_AIR;
    Ground ground;
    if (!lower_wheel(car, wheel, &ground)) {
        return;
    }

    const fixed drop = times(wheel->position.z + wheel->radius, TYRE_LEVER);
    const Vector arm = vector(wheel->position.x, wheel->position.y, -drop);
    const Vector velocity = velocity_at(car, &arm);
    wheel->load = spring_load(car, wheel, dot(&velocity, &ground.normal));

    const Vector heading = in_front ? steered_heading(car) : car->axes.forward;
    const Vector side = cross(&ground.normal, &heading);
    const Vector along = cross(&side, &ground.normal);
    Planar speed;
    speed.along = dot(&velocity, &along);
    speed.side = dot(&velocity, &side);
    wheel->spin_rate = over(speed.along, times(wheel->radius, TWO_PI));

    const fixed held = limit(times(speed.along, STOPPING), holding_force(car, wheel, in_front));
    const Planar wanted = {
        .along = share_of_thrust(car, in_front, thrust) - held,
        .side = -times(speed.side, in_front ? FRONT_CORNERING : REAR_CORNERING),
    };
    const Planar given = grip_road(wheel, &ground, wanted);

    Vector push = scale(&ground.normal, wheel->load);
    add_scaled(&push, &along, given.along);
    add_scaled(&push, &side, given.side);
    *force = plus(*force, push);
    const Vector local_push = to_local(&car->axes, &push);
    *torque = plus(*torque, cross(&arm, &local_push));
}
