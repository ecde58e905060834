/* Gives a car another size or mass, before a level is built from it. */
#include "../maths/vector.h"
#include "podphys/level.h"

static double ratio(double now, double before)
{
    return before != 0 ? now / before : 1;
}

/* Saturates. */
static void stretch(pod_fixed *value, double factor)
{
    *value = pod_fixed_from_double(pod_fixed_to_double(*value) * factor);
}

/* The floor stays where it is, so that a taller car does not drag on the road. */
static void stretch_box(pod_box *box, const double factor[3], pod_fixed floor_depth)
{
    pod_fixed above_floor = sub(floor_depth, box->centre.z);
    stretch(&box->half.x, factor[0]);
    stretch(&box->half.y, factor[1]);
    stretch(&box->half.z, factor[2]);
    stretch(&box->centre.x, factor[0]);
    stretch(&box->centre.y, factor[1]);
    stretch(&above_floor, factor[2]);
    box->centre.z = sub(floor_depth, above_floor);
}

/* A box's inertia about one axis goes with the squares of its other two sides. */
static double spread(pod_fixed a, pod_fixed b)
{
    return (double)(square(a) + square(b));
}

static void stretch_inertia(pod_vec *inertia, pod_vec now, pod_vec before)
{
    stretch(&inertia->x, ratio(spread(now.y, now.z), spread(before.y, before.z)));
    stretch(&inertia->y, ratio(spread(now.x, now.z), spread(before.x, before.z)));
    stretch(&inertia->z, ratio(spread(now.x, now.y), spread(before.x, before.y)));
}

void pod_car_resize(pod_car *car, pod_vec size)
{
    pod_vec low = vec_all(INT32_MAX);
    pod_vec high = vec_all(INT32_MIN);
    for (int32_t p = 0; p < POD_PARTS; p++) {
        const pod_box *box = &car->body.part[p].version[POD_GOOD];
        low = vec_least(low, vec_sub(box->centre, box->half));
        high = vec_greatest(high, vec_add(box->centre, box->half));
    }
    const pod_vec before = vec_sub(high, low);
    const double factor[3] = {ratio(size.x, before.x), ratio(size.y, before.y),
                              ratio(size.z, before.z)};

    for (int32_t p = 0; p < POD_PARTS; p++) {
        for (int32_t stage = 0; stage < POD_STAGES; stage++) {
            stretch_box(&car->body.part[p].version[stage], factor, high.z);
        }
    }
    for (int32_t w = 0; w < POD_WHEELS; w++) {
        stretch(&car->wheel[w].position.x, factor[0]);
        stretch(&car->wheel[w].position.y, factor[1]);
    }
    stretch_inertia(&car->inertia, size, before);
}

/* A word holds no more than 32,767 N/m. A spring that should be stiffer is made longer instead,
 * which keeps the ride height. */
static void stiffen_spring(pod_wheel *wheel, double factor)
{
    const double wanted = wheel->stiffness * factor;
    stretch(&wheel->stiffness, factor);
    stretch(&wheel->viscosity, factor);
    if (wanted > INT32_MAX) {
        pod_fixed sag = sub(wheel->z_unloaded, wheel->position.z);
        stretch(&sag, wanted / INT32_MAX);
        wheel->z_unloaded = add(wheel->position.z, sag);
    }
}

/* The torque at the wheels has to fit a word in every gear, or it would wrap. */
static void strengthen_engine(pod_engine *engine, double factor)
{
    pod_fixed lowest_gear = POD_ONE;
    for (int32_t gear = 0; gear < POD_MAX_GEARS; gear++) {
        lowest_gear = greatest(lowest_gear, engine->ratio[gear]);
    }
    const pod_fixed most = divide(INT32_MAX, lowest_gear);
    for (int32_t i = 0; i < POD_TORQUE_POINTS; i++) {
        stretch(&engine->torque[i], factor);
        engine->torque[i] = limit(engine->torque[i], most);
    }
}

void pod_car_reweigh(pod_car *car, pod_fixed mass)
{
    const double factor = ratio(mass, car->mass);
    pod_fixed *const followers[] = {&car->inertia.x, &car->inertia.y, &car->inertia.z,   &car->drag,
                                    &car->fin_front, &car->fin_rear,  &car->brakes.force};
    car->mass = mass;
    for (size_t i = 0; i < sizeof followers / sizeof followers[0]; i++) {
        stretch(followers[i], factor);
    }
    for (int32_t w = 0; w < POD_WHEELS; w++) {
        stiffen_spring(&car->wheel[w], factor);
    }
    strengthen_engine(&car->engine, factor);
}
