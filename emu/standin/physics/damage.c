/* Health, part swaps and repair: rules 9 to 12. */
#include "emu/standin/physics/routines.h"

enum {
    ALL_PARTS = (1 << PARTS) - 1
};

static uint32_t parts_to_hurt(uint32_t near)
{
    if (damage_mode == DAMAGE_GLOBAL) {
        return ALL_PARTS;
    }
    return damage_mode == DAMAGE_SECTOR ? near & ALL_PARTS : 0;
}

void damage_body(Car *car, uint32_t parts, int32_t strength)
{
    parts = parts_to_hurt(parts);
    if (car->shielded || strength <= 0 || parts == 0) {
        return;
    }
    const int32_t share = (strength >> 1) / __builtin_popcount(parts);
    for (int32_t p = 0; p < PARTS; p++) {
        Part *part = car->model->parts[p];
        if (!(parts & (1U << p))) {
            continue;
        }
        if (part->health > share) {
            part->health -= share;
        } else {
            part->health = 0;
            run_macro(car, p);
        }
    }
}

/* A switch, spelt out so that its table can sit in the code section. The loader has checked the
 * operation's type and value. */
static void run_operation(Car *car, Part *part, const Macro *operation)
{
    static const void *const switch_table[] IN_CODE = {&&stage, &&box,   &&health,
                                                       &&next,  &&wheel, &&pair};
    const int32_t value = operation->value;
    goto *switch_table[operation->type - MACRO_STAGE];
stage:
    part->stage = (uint8_t)value;
    return;
box:
    part->box = part->versions[value];
    fit_hull(car);
    return;
health:
    part->health = times(car->model->full_health, value);
    return;
next:
    part->macro = macro_numbered(value);
    return;
wheel:
    hurt_wheel(car, value, WHEEL_GRIP_KEPT, ROLL_PENALTY);
    return;
pair:
    hurt_wheel(car, 2 * value, PAIR_GRIP_KEPT, 0);
    hurt_wheel(car, 2 * value + 1, PAIR_GRIP_KEPT, 0);
}

void run_macro(Car *car, int32_t part_number)
{
    Part *part = car->model->parts[clamp(part_number, 0, PARTS - 1)];
    const Macro *operation = part->macro;
    if (!operation) {
        return;
    }
    part->macro = NULL;
    car->count.parts_broken++;
    for (; operation; operation = operation->next) {
        run_operation(car, part, operation);
    }
}

void hurt_wheel_body(Car *car, int32_t number, fixed kept, fixed heavier)
{
    Tyre *tyre = &car->wheels[clamp(number, 0, WHEELS - 1)].tyre;
    tyre->grip = times(tyre->grip, kept);
    tyre->traction = times(tyre->traction, kept);
    tyre->friction += heavier;
}

void fit_hull(Car *car)
{
    Model *model = car->model;
    for (int k = 0; k < 3; k++) {
        fixed low = INT32_MAX;
        fixed high = INT32_MIN;
        for (int p = 0; p < PARTS; p++) {
            const Box *box = &model->parts[p]->box;
            low = lesser(low, box->centre.at[k] - box->half.at[k]);
            high = greater(high, box->centre.at[k] + box->half.at[k]);
        }
        model->hull.half.at[k] = (high - low) >> 1;
        model->hull.centre.at[k] = (high + low) >> 1;
    }
}

void restore(Car *car)
{
    for (int p = 0; p < PARTS; p++) {
        Part *part = car->model->parts[p];
        part->health = car->model->full_health;
        part->stage = 0;
        part->box = part->versions[0];
        part->macro = macro_numbered(track->first_macro[p]);
    }
    for (int w = 0; w < WHEELS; w++) {
        car->wheels[w].tyre = car->wheels[w].new_tyre;
    }
    fit_hull(car);
}
