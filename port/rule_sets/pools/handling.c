/* How health changes the way that a car drives. Known, unless marked. */
#include "pools.h"

/* From `when_empty` at no health to 1 at full health. Assumed to be a straight line for the motor
 * and the battery. */
static pod_fixed fade(pod_fixed when_empty, pod_fixed share)
{
    return when_empty + mul(POD_ONE - when_empty, share);
}

pod_fixed pod_pools_suspension_grip(const pod_pools_car *car)
{
    pod_fixed sum = 0;
    for (int32_t wheel = 0; wheel < POD_WHEELS; wheel++) {
        sum += share_left(car->health[POD_POOLS_SUSPENSION + wheel]);
    }
    return fade(POD_ONE - FIXED(0.6), sum / POD_WHEELS);
}

pod_fixed pod_pools_tyre_grip(pod_fixed health)
{
    const pod_fixed share = share_left(health);
    return share < FIXED(0.2) ? FIXED(0.2) + share : fade(FIXED(0.25), share);
}

pod_fixed pod_pools_motor_output(pod_fixed health)
{
    return fade(FIXED(0.5), share_left(health));
}

pod_fixed pod_pools_battery_capacity(pod_fixed health)
{
    return fade(FIXED(0.7), share_left(health));
}

/* -1 to 1: how much worse the left of four pools is than the right. The front counts double. */
static pod_fixed imbalance(const pod_fixed *health)
{
    const pod_fixed front =
        share_left(health[POD_WHEEL_FRONT_RIGHT]) - share_left(health[POD_WHEEL_FRONT_LEFT]);
    const pod_fixed rear =
        share_left(health[POD_WHEEL_REAR_RIGHT]) - share_left(health[POD_WHEEL_REAR_LEFT]);
    return (2 * front + rear) / 3;
}

pod_fixed pod_pools_steering_pull(const pod_pools_settings *settings, const pod_pools_car *car)
{
    const pod_fixed tyres = mul(FIXED(0.7), imbalance(&car->health[POD_POOLS_TYRE]));
    const pod_fixed suspension = mul(FIXED(0.3), imbalance(&car->health[POD_POOLS_SUSPENSION]));
    return mul(settings->most_pull, tyres + suspension);
}

/* Assumed: the factors multiply, and a flat battery leaves a limping car's torque, so that the car
 * can still crawl back to the start. */
pod_handling pod_pools_handling(const pod_pools_settings *settings, const pod_pools_car *car)
{
    pod_handling effect = {.torque = pod_pools_motor_output(car->health[POD_POOLS_MOTOR]),
                           .steering_pull = pod_pools_steering_pull(settings, car),
                           .in_play = true};
    if (car->limping || car->charge <= 0) {
        effect.torque = mul(effect.torque, settings->limp_torque);
    }
    const pod_fixed grip =
        mul(pod_pools_suspension_grip(car), car->limping ? settings->limp_grip : POD_ONE);
    for (int32_t wheel = 0; wheel < POD_WHEELS; wheel++) {
        effect.grip[wheel] = mul(grip, pod_pools_tyre_grip(car->health[POD_POOLS_TYRE + wheel]));
    }
    return effect;
}
