/* The routines of notes/physics.md, and the few helpers that their files share. */
#ifndef STANDIN_ROUTINES_H
#define STANDIN_ROUTINES_H

#include "emu/standin/physics/constants.h"
#include "emu/standin/physics/state.h"

typedef struct {
    fixed height;
    Vector normal;
    int32_t slipperiness;
} Ground;

typedef struct {
    Vector direction;
    fixed overlap;
    Vector point;
} Touch;

/* The numbers of the items that an index lists for one place. */
typedef struct {
    const uint32_t *first, *end;
} Bucket;

void step(void) WATCOM(step);
fixed cut_frame(fixed time) WATCOM(cut_frame);
void car_step(Car *car) WATCOM(car_step);
void work_controls(Car *car) WATCOM(work_controls);
fixed run_engine(Car *car) WATCOM(run_engine);
int32_t road_at(const Vector *point, Ground *ground) WATCOM(road_at);
void hit_floor(Car *car) WATCOM(hit_floor);
void hit_walls(Car *car) WATCOM(hit_walls);
void pass_gate(Car *car, const Vector *from) WATCOM(pass_gate);
void visit_zones(Car *car) WATCOM(visit_zones);
void restore(Car *car) WATCOM(restore);
void recover(Car *car) WATCOM(recover);
void put_back(Car *car) WATCOM(put_back);
void rank_cars(void) WATCOM(rank_cars);
void model_place(Car *car) WATCOM(model_place);
void collision_pass(void) WATCOM(collision_pass);
uint32_t near_parts(const Car *car, const Vector *point) WATCOM(near_parts);
void run_macro(Car *car, int32_t part_number) WATCOM(run_macro);
void fit_hull(Car *car) WATCOM(fit_hull);

/* A routine with more than two arguments is called through NAME, which loads the registers. Its
 * entry point in entries.s leads to NAME_body, which nothing else calls. */

void roll_wheel_body(Car *car, int32_t number, fixed thrust, Vector *force, Vector *torque);
INLINE void roll_wheel(Car *car, int32_t number, fixed thrust, Vector *force, Vector *torque)
{
    (void)WATCOM_CALL_5(roll_wheel, car, number, thrust, force, torque);
}

void move_body_body(Car *car, const Vector *force, const Vector *torque);
INLINE void move_body(Car *car, const Vector *force, const Vector *torque)
{
    (void)WATCOM_CALL_3(move_body, car, force, torque);
}

fixed bounce_body(Car *car, const Vector *n, const Vector *arm, fixed restitution, fixed friction);
INLINE fixed bounce(Car *car, const Vector *n, const Vector *arm, fixed restitution, fixed friction)
{
    return WATCOM_CALL_5(bounce, car, n, arm, restitution, friction);
}

int32_t box_test_body(const Car *a, const Car *b, Touch *touch);
INLINE int32_t box_test(const Car *a, const Car *b, Touch *touch)
{
    return WATCOM_CALL_3(box_test, a, b, touch);
}

void contact_body(Car *a, Car *b, const Touch *touch);
INLINE void contact(Car *a, Car *b, const Touch *touch)
{
    (void)WATCOM_CALL_3(contact, a, b, touch);
}

void impulse_body(Car *car, const Vector *direction, fixed change);
INLINE void impulse(Car *car, const Vector *direction, fixed change)
{
    (void)WATCOM_CALL_3(impulse, car, direction, change);
}

void push_apart_body(Car *a, Car *b, const Touch *touch);
INLINE void push_apart(Car *a, Car *b, const Touch *touch)
{
    (void)WATCOM_CALL_3(push_apart, a, b, touch);
}

void damage_body(Car *car, uint32_t parts, int32_t strength);
INLINE void damage(Car *car, uint32_t parts, int32_t strength)
{
    (void)WATCOM_CALL_3(damage, car, parts, strength);
}

void hurt_wheel_body(Car *car, int32_t number, fixed kept, fixed heavier);
INLINE void hurt_wheel(Car *car, int32_t number, fixed kept, fixed heavier)
{
    (void)WATCOM_CALL_4(hurt_wheel, car, number, kept, heavier);
}

int32_t steps_in_frame(fixed time);
Bucket look_up(int index_section, const Vector *point);
bool zone_holds(const Zone *zone, const Vector *point);

/* The velocity, on the track, of the point `arm` in the car's frame. */
Vector velocity_at(const Car *car, const Vector *arm);

/* Sets the position, the anchor and the axes. */
void stand_at(Car *car, const Spot *spot);

/* Sets and plays the sound of a hard hit. */
void sound_hit(Car *car, fixed closing);

#endif
