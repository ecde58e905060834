/* Cars against each other: rules 1 to 8. */
#include "emu/standin/physics/routines.h"
#include "emu/standin/system/win32.h"

/* Placing a model also spins its wheels, however often it happens in a step. */
void model_place(Car *car)
{
    Model *model = car->model;
    model->axes = car->axes;
    model->origin = minus(car->position, scale(&car->axes.up, model->hull.half.z));
    model->centre = model->origin;
    add_scaled(&model->centre, &car->axes.forward, model->hull.centre.x);
    add_scaled(&model->centre, &car->axes.left, model->hull.centre.y);
    for (int w = 0; w < WHEELS; w++) {
        car->wheels[w].spin += times(car->wheels[w].spin_rate, step_time);
    }
}

void collision_pass(void)
{
    for (int32_t a = 0; a < car_count; a++) {
        for (int32_t b = a + 1; b < car_count; b++) {
            Touch touch;
            box_test_count++;
            if (box_test(&cars[a], &cars[b], &touch)) {
                contact(&cars[a], &cars[b], &touch);
            }
        }
    }
}

/* Only the line between the centres is tried, so boxes that are apart can count as touching. */
int32_t box_test_body(const Car *a, const Car *b, Touch *touch)
{
    *touch = (Touch){.direction = minus(b->model->centre, a->model->centre)};
    const fixed distance = normalise(&touch->direction);
    if (distance == 0) {
        touch->direction = a->model->axes.forward;
    }
    const fixed reach_a = reach(&a->model->axes, &a->model->hull, &touch->direction);
    const fixed reach_b = reach(&b->model->axes, &b->model->hull, &touch->direction);
    if (reach_a + reach_b <= distance) {
        return 0;
    }
    touch->overlap = reach_a + reach_b - distance;
    touch->point = a->model->centre;
    add_scaled(&touch->point, &touch->direction, reach_a - (touch->overlap >> 1));
    return 1;
}

static bool is_near(const Box *box, const Vector *point)
{
    for (int k = 0; k < 3; k++) {
        if (magnitude(point->at[k] - box->centre.at[k]) > box->half.at[k] + NEAR_MARGIN) {
            return false;
        }
    }
    return true;
}

uint32_t near_parts(const Car *car, const Vector *point)
{
    uint32_t parts = 0;
    for (int p = 0; p < PARTS; p++) {
        if (is_near(&car->model->parts[p]->box, point)) {
            parts |= 1U << p;
        }
    }
    return parts;
}

static uint32_t parts_at(const Car *car, const Touch *touch)
{
    const Vector offset = minus(touch->point, car->model->origin);
    const Vector in_model = flip_z(to_local(&car->model->axes, &offset));
    return near_parts(car, &in_model);
}

void impulse_body(Car *car, const Vector *direction, fixed change)
{
    const Vector local = to_local(&car->axes, direction);
    int best = 0;
    for (int k = 1; k < 3; k++) {
        if (magnitude(local.at[k]) > magnitude(local.at[best])) {
            best = k;
        }
    }
    add_scaled(&car->velocity, &car->axes.at[best], local.at[best] < 0 ? -change : change);
}

void push_apart_body(Car *a, Car *b, const Touch *touch)
{
    const Vector push = scale(&touch->direction, touch->overlap >> 1);
    a->position = minus(a->position, push);
    b->position = plus(b->position, push);
}

void sound_hit(Car *car, fixed closing)
{
    car->sound = (uint8_t)clamp(closing >> 13, 1, UINT8_MAX);
    /* A car's number is never an open MIDI device, so this returns at once, in silence. */
    midiOutShortMsg((Handle)(car - cars), car->sound);
}

/* The heavier the other car, the more of the rebound this one takes. */
static fixed speed_change(const Car *car, const Car *other, fixed closing)
{
    const fixed both = (car->mass >> 1) + (other->mass >> 1);
    return times(times(closing, ONE + CAR_BOUNCE), over(other->mass >> 1, both));
}

void contact_body(Car *a, Car *b, const Touch *touch)
{
    const uint32_t parts_a = parts_at(a, touch);
    const uint32_t parts_b = parts_at(b, touch);
    if (parts_a == 0 || parts_b == 0) {
        return;
    }
    contact_count++;
    a->count.touches++;
    b->count.touches++;

    const Vector relative = minus(a->velocity, b->velocity);
    const fixed closing = dot(&relative, &touch->direction);
    const fixed change_a = speed_change(a, b, closing);
    const fixed change_b = speed_change(b, a, closing);
    if (closing > 0) {
        const Vector back = opposite(touch->direction);
        impulse(a, &back, change_a);
        impulse(b, &touch->direction, change_b);
    }
    push_apart(a, b, touch);
    if (closing > HARD_SPEED) {
        sound_hit(a, closing);
        b->sound = a->sound;
        damage(a, parts_a, times(change_a, STRENGTH_SCALE));
        damage(b, parts_b, times(change_b, STRENGTH_SCALE));
    }
    model_place(a); /* the double spin */
    model_place(b);
}
