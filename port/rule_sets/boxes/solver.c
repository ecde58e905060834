/* The impulses of one contact. They are in m/s, as if the two inverse masses added up to 1, which
 * keeps any masses within a word. */
#include "plane.h"

typedef struct {
    const pod_boxes_body *body;
    pod_vec arm;
    pod_fixed share;   /* of an impulse: 0 for a kinematic body */
    pod_fixed agility; /* mass over inertia, of an even slab (assumed) */
    pod_boxes_correction change;
} party;

static pod_fixed share_of(const pod_boxes_body *body, const pod_boxes_body *other)
{
    if (body->kinematic || other->kinematic) {
        return body->kinematic ? 0 : POD_ONE;
    }
    const int64_t own = greatest(body->mass, 1);
    const int64_t theirs = greatest(other->mass, 1);
    return (pod_fixed)(theirs * POD_ONE / (own + theirs));
}

static party party_of(const pod_boxes_body *body, const pod_boxes_body *other, pod_vec point)
{
    const pod_vec half = {body->half_length, body->half_width, 0};
    return (party){.body = body,
                   .arm = flat(vec_sub(point, body->position)),
                   .share = share_of(body, other),
                   .agility = divide(3 * POD_ONE, dot(half, half))};
}

static pod_vec contact_velocity(const party *side)
{
    return advance(vec_add(flat(side->body->velocity), side->change.velocity), left_of(side->arm),
                   add(side->body->yaw_rate, side->change.yaw_rate));
}

static pod_fixed closing_speed(const party *a, const party *b, pod_vec direction)
{
    return dot(vec_sub(contact_velocity(a), contact_velocity(b)), direction);
}

/* The speed that an impulse of 1 gives the contact point, turning included. */
static pod_fixed give(const party *side, pod_vec direction)
{
    if (side->share == 0) {
        return 0;
    }
    const pod_fixed arm = lever(side->arm, direction);
    return mul(side->share, add(POD_ONE, mul(mul(arm, side->agility), arm)));
}

static pod_fixed impulse_to_stop(const party *a, const party *b, pod_vec direction)
{
    return divide(closing_speed(a, b, direction), add(give(a, direction), give(b, direction)));
}

static void push(party *side, pod_vec direction, pod_fixed impulse)
{
    const pod_vec change = scale(direction, mul(impulse, side->share));
    side->change.velocity = vec_add(side->change.velocity, change);
    increase(&side->change.yaw_rate, mul(lever(side->arm, change), side->agility));
}

static void exchange(party *a, party *b, pod_vec direction, pod_fixed impulse)
{
    push(a, vec_neg(direction), impulse);
    push(b, direction, impulse);
}

/* Assumed: the overlap is shared as the impulse is. */
static pod_boxes_correction correction_of(const party *side, pod_vec away, pod_fixed overlap,
                                          pod_fixed spin_gain)
{
    return (pod_boxes_correction){scale(away, mul(overlap, side->share)), side->change.velocity,
                                  mul(side->change.yaw_rate, spin_gain)};
}

pod_boxes_solution pod_boxes_solve(const pod_boxes_settings *settings, const pod_boxes_body *a,
                                   const pod_boxes_body *b, const pod_touch *touch)
{
    party first = party_of(a, b, touch->point);
    party second = party_of(b, a, touch->point);
    const pod_vec normal = flat(touch->direction);
    const pod_fixed closing = greatest(closing_speed(&first, &second, normal), 0);
    if (closing > 0) {
        const pod_fixed bounce =
            mul(impulse_to_stop(&first, &second, normal), add(POD_ONE, settings->restitution));
        exchange(&first, &second, normal, bounce);
        const pod_vec surface = left_of(normal);
        const pod_fixed rub = impulse_to_stop(&first, &second, surface);
        exchange(&first, &second, surface, limit(rub, mul(bounce, settings->friction)));
    }
    return (pod_boxes_solution){
        correction_of(&first, vec_neg(normal), touch->overlap, settings->spin_gain),
        correction_of(&second, normal, touch->overlap, settings->spin_gain), closing};
}
