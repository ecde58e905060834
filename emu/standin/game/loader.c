/* From a cold start to step 0. */
#include "emu/standin/game/game.h"
#include "emu/standin/system/console.h"

void start_up(void)
{
    fill_root_table();
}

static void link_macros(const MacroRecord *records, uint32_t count)
{
    macros = allocate(MAX_MACROS * sizeof *macros);
    macro_count = count;
    for (uint32_t i = 0; i < count; i++) {
        macros[i].type = (uint8_t)records[i].type;
        macros[i].value = records[i].value;
        macros[i].next = macro_numbered(records[i].next);
    }
}

static Model *build_model(const CarRecord *record)
{
    Model *model = allocate(sizeof *model);
    model->full_health = record->full_health;
    for (int p = 0; p < PARTS; p++) {
        model->parts[p] = allocate(sizeof(Part));
        for (int stage = 0; stage < STAGES; stage++) {
            model->parts[p]->versions[stage] = record->versions[p][stage];
        }
    }
    return model;
}

static void fit_wheel(Wheel *wheel, const WheelRecord *record)
{
    wheel->position = record->position;
    wheel->radius = record->radius;
    wheel->spring = record->spring;
    wheel->new_tyre = (Tyre){record->friction, record->grip, record->traction};
}

static void fit_engine(Car *car, const CarRecord *record)
{
    car->drive = record->drive;
    car->gears = (uint8_t)record->gears;
    car->shift_up = record->shift_up;
    car->shift_down = record->shift_down;
    for (int gear = 0; gear < MAX_GEARS; gear++) {
        car->ratio[gear] = record->ratio[gear];
    }
    for (int point = 0; point < TORQUE_POINTS; point++) {
        car->torque[point] = record->torque[point];
    }
}

static void build_car(Car *car, const CarRecord *record)
{
    *car = (Car){
        .velocity = record->velocity,
        .rotation = record->rotation,
        .race.place = (uint8_t)(car - cars + 1),
        .model = build_model(record),
        .start = &record->start,
        .steering_limit = record->steering_limit,
        .steering_speed = record->steering_speed,
        .steering_return = record->steering_return,
        .inertia = record->inertia,
        .mass = record->mass,
        .gravity_factor = record->gravity_factor,
        .front_fin = record->front_fin,
        .rear_fin = record->rear_fin,
        .drag = record->drag,
        .brake_balance = record->brake_balance,
        .brake_slope = record->brake_slope,
        .brake_force = record->brake_force,
    };
    fit_engine(car, record);
    for (int w = 0; w < WHEELS; w++) {
        fit_wheel(&car->wheels[w], &record->wheels[w]);
    }
    stand_at(car, car->start);
    restore(car);
    model_place(car);
}

int32_t load_level(const Level *level, uint32_t size)
{
    if (level_fault(level, size)) {
        return 0;
    }
    track = level;
    damage_mode = (uint8_t)level->damage_mode;
    laps = (int16_t)level->laps;
    frame_time = step_time = race_clock = 0;
    box_test_count = contact_count = 0;
    link_macros(section_items(level, SECTION_MACROS), level->sections[SECTION_MACROS].count);

    const CarRecord *records = section_items(level, SECTION_CARS);
    car_count = (int32_t)level->sections[SECTION_CARS].count;
    for (int32_t i = 0; i < car_count; i++) {
        build_car(&cars[i], &records[i]);
    }
    return 1;
}
