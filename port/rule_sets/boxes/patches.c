/* Oil, grass and water. Assumed: a car is on a patch when its centre is, at any height. */
#include "podphys/props.h"
#include "race.h"

/* Both assumed. */
static const pod_fixed slick_speed = 2 * POD_ONE; /* oil does not spin a slower car */
static const pod_fixed jolt_spacing = 4 * POD_ONE;

typedef struct {
    pod_vec point;
    bool oil, grass, water;
} footing;

static void note_patch(void *user, const pod_prop *prop)
{
    footing *under = user;
    if (length(flat(vec_sub(under->point, prop->position))) < prop->radius) {
        under->oil |= prop->kind == POD_PROP_OIL;
        under->grass |= prop->kind == POD_PROP_GRASS;
        under->water |= prop->kind == POD_PROP_WATER;
    }
}

/* Assumed: once for each slick, the way that the car is turning, or else to the left. */
static void slip_on_oil(const racer *who)
{
    if (who->own->on_oil || length(flat(who->car->velocity)) < slick_speed) {
        return;
    }
    const pod_fixed spin = who->settings->oil_spin;
    const pod_fixed yaw = yaw_of(who->car) < 0 ? neg(spin) : spin;
    who->own->on_oil = 1;
    announce(who, POD_BOXES_EVENT_OIL, -1, 0);
    add_yaw(who, yaw);
    pod_boxes_start_spin(who, -1, yaw);
}

/* Assumed: jolts come at even distances, to the left and the right in turn. */
static void plough_grass(const racer *who)
{
    const pod_fixed step_time = who->sim->state->step_time;
    const pod_vec velocity = flat(who->car->velocity);
    const pod_fixed drag = clamp(mul(who->settings->grass_drag, step_time), 0, POD_ONE);
    who->car->velocity = retreat(who->car->velocity, velocity, drag);

    increase(&who->own->grass_run, mul(length(velocity), step_time));
    if (who->own->grass_run >= jolt_spacing) {
        const pod_fixed jolt = who->settings->grass_jolt;
        const pod_fixed yaw = who->own->jolts % 2 ? neg(jolt) : jolt;
        who->own->grass_run %= jolt_spacing;
        increase(&who->own->jolts, 1);
        add_yaw(who, yaw);
        announce(who, POD_BOXES_EVENT_JOLT, -1, yaw);
    }
}

void pod_boxes_cross_patches(const racer *who)
{
    footing under = {.point = who->car->position};
    pod_world_visit_props(who->sim->world, under.point, note_patch, &under);
    if (under.water) {
        pod_boxes_drown(who);
        return;
    }
    if (who->own->kinematic) {
        return;
    }
    if (under.oil) {
        slip_on_oil(who);
    } else {
        who->own->on_oil = 0;
    }
    if (under.grass) {
        plough_grass(who);
    }
}
