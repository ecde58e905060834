/* The car as a rigid body. */
#include "emu/standin/physics/routines.h"

Vector velocity_at(const Car *car, const Vector *arm)
{
    const Vector turning = cross(&car->rotation, arm);
    return plus(car->velocity, to_world(&car->axes, &turning));
}

void stand_at(Car *car, const Spot *spot)
{
    car->position = spot->position;
    car->anchor = spot->position;
    car->axes.forward = spot->forward;
    car->axes.up = spot->up;
    car->axes.left = cross(&spot->up, &spot->forward);
}

/* How a torque for each kilogram turns the car about its axis `k`. */
static fixed turn_from(const Car *car, const Vector *torque, int k)
{
    return times(torque->at[k], over(car->mass, car->inertia.at[k]));
}

static bool on_its_wheels(const Car *car)
{
    for (int w = 0; w < WHEELS; w++) {
        if (car->wheels[w].contact != IN_THE_AIR) {
            return true;
        }
    }
    return false;
}

static Vector with_air_and_gravity(const Car *car, Vector force)
{
    const fixed speed = length(&car->velocity);
    subtract_scaled(&force, &car->velocity, over(times(car->drag, speed), car->mass));
    if (on_its_wheels(car)) {
        const fixed fins = over(times(car->front_fin + car->rear_fin, speed), car->mass);
        subtract_scaled(&force, &car->axes.up, times(fins, speed));
    }
    force.z -= times(GRAVITY, car->gravity_factor);
    return force;
}

/* Turns the axes by small angles, and squares them up again. */
static void turn_axes(Axes *axes, Vector angles)
{
    Vector forward = axes->forward;
    add_scaled(&forward, &axes->left, angles.z);
    subtract_scaled(&forward, &axes->up, angles.y);
    Vector left = axes->left;
    add_scaled(&left, &axes->up, angles.x);
    subtract_scaled(&left, &axes->forward, angles.z);

    normalise(&forward);
    axes->forward = forward;
    axes->up = cross(&forward, &left);
    normalise(&axes->up);
    axes->left = cross(&axes->up, &forward);
}

void move_body_body(Car *car, const Vector *force, const Vector *torque)
{
    const Vector acceleration = with_air_and_gravity(car, *force);
    add_scaled(&car->velocity, &acceleration, step_time);
    for (int k = 0; k < 3; k++) {
        car->velocity.at[k] = limit(car->velocity.at[k], MAX_SPEED);
        const fixed rate = car->rotation.at[k];
        const fixed gain = turn_from(car, torque, k) - times(rate, ROTATION_DRAG);
        car->rotation.at[k] = limit(rate + times(gain, step_time), MAX_ROTATION);
    }
    add_scaled(&car->position, &car->velocity, step_time);
    turn_axes(&car->axes, scale(&car->rotation, step_time));
}

fixed bounce_body(Car *car, const Vector *n, const Vector *arm, fixed restitution, fixed friction)
{
    const Vector velocity = velocity_at(car, arm);
    const fixed closing = -dot(&velocity, n);
    if (closing <= 0) {
        return 0;
    }
    const Vector local_normal = to_local(&car->axes, n);
    const Vector lever = cross(arm, &local_normal);
    Vector give;
    for (int k = 0; k < 3; k++) {
        give.at[k] = turn_from(car, &lever, k);
    }
    const fixed kick = over(times(closing, ONE + restitution), ONE + dot(&lever, &give));

    Vector slide = car->velocity;
    subtract_scaled(&slide, n, dot(&car->velocity, n));
    const fixed sliding = normalise(&slide);
    add_scaled(&car->velocity, n, kick);
    subtract_scaled(&car->velocity, &slide, lesser(sliding, times(kick, friction)));
    add_scaled(&car->rotation, &give, kick);
    return closing;
}
