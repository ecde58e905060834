/* Gates, places, zones and put-backs. */
#include "emu/standin/physics/routines.h"

static int32_t gate_count(void)
{
    return (int32_t)track->sections[SECTION_GATES].count;
}

/* Null on a track without gates. */
static const Gate *next_gate(const Car *car)
{
    const Gate *gates = section_items(track, SECTION_GATES);
    return gate_count() == 0 ? NULL : &gates[clamp(car->race.next_gate, 0, gate_count() - 1)];
}

static bool crosses(const Gate *gate, const Vector *from, const Vector *to)
{
    const Vector offset = minus(*to, gate->centre);
    return height_above(from, &gate->centre, &gate->normal) < 0 &&
           dot(&offset, &gate->normal) >= 0 && length(&offset) <= gate->radius;
}

static void cross_start_line(Progress *race)
{
    if (race->lap > 0) {
        race->last_lap = race_clock - race->lap_start;
    }
    race->lap_start = race_clock;
    if (race->lap >= laps) {
        race->finished = 1;
    } else {
        race->lap++;
    }
}

void pass_gate(Car *car, const Vector *from)
{
    const Gate *gate = next_gate(car);
    if (!gate || !crosses(gate, from, &car->position)) {
        return;
    }
    Progress *race = &car->race;
    const int32_t number = gate - (const Gate *)section_items(track, SECTION_GATES);
    race->next_gate = (int16_t)((number + 1) % gate_count());
    if (race->finished) {
        return;
    }
    race->gates_passed++;
    race->gate_time = race_clock;
    if (number == 0) {
        cross_start_line(race);
    }
}

static bool is_ahead(const Car *a, const Car *b)
{
    if (a->race.gates_passed != b->race.gates_passed) {
        return a->race.gates_passed > b->race.gates_passed;
    }
    if (a->race.gate_time != b->race.gate_time) {
        return a->race.gate_time < b->race.gate_time;
    }
    return a < b;
}

void rank_cars(void)
{
    for (int32_t i = 0; i < car_count; i++) {
        uint8_t place = 1;
        for (int32_t other = 0; other < car_count; other++) {
            place += is_ahead(&cars[other], &cars[i]);
        }
        cars[i].race.place = place;
    }
}

static bool as_new(const Model *model)
{
    for (int p = 0; p < PARTS; p++) {
        if (model->parts[p]->stage != 0 || model->parts[p]->health != model->full_health) {
            return false;
        }
    }
    return true;
}

void visit_zones(Car *car)
{
    const Zone *zones = section_items(track, SECTION_ZONES);
    const Bucket bucket = look_up(SECTION_ZONE_INDEX, &car->position);
    const Zone *garage = NULL;
    for (const uint32_t *item = bucket.first; item != bucket.end; item++) {
        const Zone *zone = &zones[*item];
        if (!zone_holds(zone, &car->position)) {
            continue;
        }
        if (zone->kind == ZONE_REPAIR) {
            garage = zone;
        } else {
            car->shielded = zone->kind == ZONE_DAMAGE_OFF;
        }
    }
    if (!garage || as_new(car->model)) {
        car->timer.repair = 0;
        return;
    }
    car->timer.repair += step_time;
    if (car->timer.repair >= garage->seconds) {
        restore(car);
        car->count.repairs++;
        car->timer.repair = 0;
    }
}

static void run_timer(fixed *timer, bool running)
{
    *timer = running ? *timer + step_time : 0;
}

void recover(Car *car)
{
    const bool trying = magnitude(car->input.throttle) > STUCK_THROTTLE;
    run_timer(&car->timer.stuck, trying && length(&car->velocity) < STUCK_SPEED);
    run_timer(&car->timer.overturned, car->axes.up.z < OVERTURNED_TILT);
    run_timer(&car->timer.off_track, !car->over_road);
    if (car->timer.stuck >= STUCK_SECONDS || car->timer.overturned >= OVERTURNED_SECONDS ||
        car->timer.off_track >= OFF_TRACK_SECONDS) {
        put_back(car);
    }
}

/* Null if no spot leads to the car's next gate. */
static const Spot *nearest_spot(const Car *car)
{
    const Spot *spots = section_items(track, SECTION_SPOTS);
    const Gate *gate = next_gate(car);
    const Spot *nearest = NULL;
    int32_t least = INT32_MAX; /* three quartered words add up to less */
    for (uint32_t i = 0; gate && i < gate->spot_count; i++) {
        const Spot *spot = &spots[gate->first_spot + i];
        const Vector d = minus(spot->position, car->position);
        const int32_t distance = magnitude(d.x >> 2) + magnitude(d.y >> 2) + magnitude(d.z >> 2);
        if (distance < least) {
            least = distance;
            nearest = spot;
        }
    }
    return nearest;
}

void put_back(Car *car)
{
    const Spot *spot = nearest_spot(car);
    if (spot) {
        Spot raised = *spot;
        add_scaled(&raised.position, &spot->up, PUT_BACK_HEIGHT);
        stand_at(car, &raised);
    } else {
        stand_at(car, car->start);
    }
    car->velocity = vector(0, 0, 0);
    car->rotation = vector(0, 0, 0);
    car->steering_angle = 0;
    car->gear = 0;
    car->timer.stuck = 0;
    car->timer.overturned = 0;
    car->timer.off_track = 0;
    car->count.put_backs++;
}
