/* A spin, and the grip that it takes. The curves are assumed. */
#include "race.h"

static const pod_fixed least_spin = FIXED(0.25); /* rad/s; anything slower is no spin */

pod_fixed pod_boxes_grip(const pod_boxes_settings *settings, const pod_boxes_car *car)
{
    if (car->health <= 0) {
        return POD_ONE;
    }
    const pod_fixed depth = clamp(divide(magnitude(car->spin), settings->full_spin), 0, POD_ONE);
    return POD_ONE - mul(depth, clamp(settings->grip_loss, 0, POD_ONE));
}

void pod_boxes_start_spin(const racer *who, int32_t other, pod_fixed yaw_rate)
{
    if (magnitude(yaw_rate) >= least_spin) {
        who->own->spin = limit(add(who->own->spin, yaw_rate), who->sim->rules->max_rotation);
        announce(who, POD_BOXES_EVENT_SPIN, other, who->own->spin);
    }
}

void pod_boxes_damp_spin(const racer *who)
{
    if (who->own->spin == 0) {
        return;
    }
    const pod_fixed share = mul(who->settings->spin_damping, who->sim->state->step_time);
    const pod_fixed lost = mul(who->own->spin, clamp(share, 0, POD_ONE));
    who->own->spin = sub(who->own->spin, lost);

    /* The tyres may have stopped the car already, and damping must not turn it back. */
    const pod_fixed yaw = yaw_of(who->car);
    add_yaw(who, neg(clamp(lost, least(yaw, 0), greatest(yaw, 0))));

    if (magnitude(who->own->spin) < least_spin) {
        who->own->spin = 0;
        announce(who, POD_BOXES_EVENT_GRIP_BACK, -1, 0);
    }
}
