/* What takes health from the pools, and what gives it back. Known, unless marked. */
#include "pools.h"

pod_pools_car pod_pools_new_car(pod_vec start)
{
    pod_pools_car car = {.charge = POD_POOLS_FULL, .start = start};
    for (int32_t pool = 0; pool < POD_POOLS_COUNT; pool++) {
        car.health[pool] = POD_POOLS_FULL;
    }
    return car;
}

/* In 48.16, since 16.16 has no room for the square of a high speed. */
static int64_t squared_speed(pod_fixed speed)
{
    return (int64_t)(square(greatest(speed, 0)) / POD_ONE);
}

pod_fixed pod_pools_severity(const pod_pools_settings *settings, pod_fixed closing,
                             pod_fixed factor)
{
    const int64_t harmless = squared_speed(settings->harmless_speed);
    const int64_t excess = squared_speed(closing) - harmless;
    const int64_t span = squared_speed(settings->severe_speed) - harmless;
    if (excess <= 0) {
        return 0;
    }
    const pod_fixed most = greatest(settings->most_severity, 0);
    const int64_t severity = span > 0 ? excess * POD_ONE / span : most;
    return mul(severity < most ? (pod_fixed)severity : most, factor);
}

/* Assumed: a tie goes to the front, and to the left. */
int32_t pod_pools_wheel_at(pod_vec point)
{
    if (point.x >= 0) {
        return point.y >= 0 ? POD_WHEEL_FRONT_LEFT : POD_WHEEL_FRONT_RIGHT;
    }
    return point.y >= 0 ? POD_WHEEL_REAR_LEFT : POD_WHEEL_REAR_RIGHT;
}

/* Assumed: the panels are equal thirds, and the very centre belongs to the nearer side. */
int32_t pod_pools_panel_at(pod_vec point, pod_vec half)
{
    if (magnitude(point.x) <= half.x / 3) {
        return point.y >= 0 ? POD_POOLS_PANEL_MIDDLE_LEFT : POD_POOLS_PANEL_MIDDLE_RIGHT;
    }
    const int32_t centre = point.x > 0 ? POD_POOLS_PANEL_FRONT_CENTRE : POD_POOLS_PANEL_REAR_CENTRE;
    if (magnitude(point.y) <= half.y / 3) {
        return centre;
    }
    return point.y > 0 ? centre - 1 : centre + 1;
}

/* Each of the next two gives the amount by which the pool changed. */
static pod_fixed take(pod_fixed *pool, pod_fixed amount)
{
    const pod_fixed before = clamp(*pool, 0, POD_POOLS_FULL);
    *pool = before - clamp(amount, 0, before);
    return before - *pool;
}

static pod_fixed give(pod_fixed *pool, pod_fixed amount)
{
    const pod_fixed before = clamp(*pool, 0, POD_POOLS_FULL);
    *pool = before + clamp(amount, 0, POD_POOLS_FULL - before);
    return *pool - before;
}

/* A damaged battery spills what it can no longer hold. */
static void fit_charge(pod_pools_car *car)
{
    const pod_fixed capacity = pod_pools_battery_capacity(car->health[POD_POOLS_BATTERY]);
    car->charge = clamp(car->charge, 0, 100 * capacity);
}

pod_fixed pod_pools_harm(const pod_pools_settings *settings, pod_pools_car *car, pod_fixed severity,
                         pod_vec point, pod_vec half)
{
    const int32_t wheel = pod_pools_wheel_at(point);
    const pod_fixed chassis = mul(severity, settings->chassis_cost);
    pod_fixed *health = car->health;
    pod_fixed lost = take(&health[POD_POOLS_CHASSIS], chassis);
    lost += take(&health[POD_POOLS_MOTOR], mul(severity, settings->motor_cost));
    lost += take(&health[POD_POOLS_BATTERY], mul(severity, settings->battery_cost));
    lost += take(&health[POD_POOLS_SUSPENSION + wheel], mul(severity, settings->suspension_cost));
    lost += take(&health[POD_POOLS_TYRE + wheel], mul(severity, settings->tyre_cost));
    lost += take(&health[pod_pools_panel_at(point, half)], mul(chassis, settings->panel_factor));
    fit_charge(car);
    if (health[POD_POOLS_CHASSIS] == 0) {
        car->limping = true;
    }
    return lost;
}

void pod_pools_wear_tyre(const pod_pools_settings *settings, pod_pools_car *car, int32_t wheel,
                         pod_fixed slip_angle, pod_fixed seconds)
{
    const pod_fixed wear = mul(mul(magnitude(slip_angle), seconds), settings->tyre_wear);
    take(&car->health[POD_POOLS_TYRE + clamp(wheel, 0, POD_WHEELS - 1)], wear);
}

/* Assumed: the charge falls with the throttle alone. */
void pod_pools_drain(const pod_pools_settings *settings, pod_pools_car *car, pod_fixed throttle,
                     pod_fixed seconds)
{
    const pod_fixed effort = magnitude(limit(throttle, POD_ONE));
    take(&car->charge, mul(mul(effort, settings->battery_drain), seconds));
}

/* Exact, where `length` is not. */
static uint64_t squared_length(pod_vec v)
{
    return square(v.x) + square(v.y) + square(v.z);
}

static bool stopped_at_start(const pod_pools_settings *settings, const pod_pools_car *car,
                             pod_vec position, pod_vec velocity)
{
    return squared_length(vec_sub(position, car->start)) <= square(settings->repair_radius) &&
           squared_length(velocity) < square(settings->repair_speed);
}

/* True if this was the last of the damage. */
static bool mend(pod_pools_car *car, pod_fixed amount, pod_fixed tyre_amount)
{
    bool mended = false;
    bool whole = true;
    for (int32_t pool = 0; pool < POD_POOLS_COUNT; pool++) {
        const bool is_tyre = pool >= POD_POOLS_TYRE && pool < POD_POOLS_TYRE + POD_WHEELS;
        mended |= give(&car->health[pool], is_tyre ? tyre_amount : amount) > 0;
        whole &= car->health[pool] == POD_POOLS_FULL;
    }
    return mended && whole;
}

/* Assumed: the battery is charged at the rate of repair. */
bool pod_pools_repair(const pod_pools_settings *settings, pod_pools_car *car, pod_vec position,
                      pod_vec velocity, pod_fixed seconds)
{
    if (!stopped_at_start(settings, car, position, velocity)) {
        car->time_at_start = 0;
        return false;
    }
    const pod_fixed waited = add(car->time_at_start, seconds);
    const pod_fixed tyre_seconds = greatest(sub(waited, settings->tyre_delay), 0);
    const pod_fixed amount = mul(settings->repair_rate, seconds);
    car->time_at_start = least(waited, settings->tyre_delay);

    const bool made_whole = mend(car, amount, halve(mul(settings->repair_rate, tyre_seconds)));
    give(&car->charge, amount);
    fit_charge(car);
    if (car->health[POD_POOLS_CHASSIS] > settings->limp_until) {
        car->limping = false;
    }
    return made_whole;
}
