/* Whatever a step follows without looking is checked here, once. */
#include "check.h"

bool pod_check_count(int32_t section, int64_t count, pod_error *error)
{
    const pod_section_form *form = pod_section_form_of(section);
    return pod_check_range(count, form->fewest, form->most, error, "level: the number of %s",
                           form->name);
}

static bool check_settings(const pod_level_header *header, pod_error *error)
{
    return pod_check_range(header->damage_mode, POD_DAMAGE_OFF, POD_DAMAGE_SECTOR, error,
                           "level: damage_mode") &&
           pod_check_range(header->laps, 0, POD_MAX_LAPS, error, "level: laps");
}

static bool check_cars(const pod_car_record *records, int32_t count, pod_error *error)
{
    for (int32_t i = 0; i < count; i++) {
        pod_car car = {0};
        pod_car_unpack(&records[i], &car);
        if (!pod_check_range(car.engine.gears, 1, POD_MAX_GEARS, error,
                             "level: car %d: engine.gears", i) ||
            !pod_check_range(records[i].reserved, 0, 0, error, "level: car %d: the last word", i)) {
            return false;
        }
    }
    return true;
}

/* `holder` and `number` say whose link it is. */
static bool check_link(int32_t link, int32_t count, const char *holder, int32_t number,
                       pod_error *error)
{
    return (link >= POD_NO_MACRO && link < count) ||
           pod_fail(error, "level: %s %d points nowhere: there is no operation %d in a table of %d",
                    holder, number, link, count);
}

static bool check_value(const pod_macro_op *op, int32_t number, int32_t count, pod_error *error)
{
    int32_t choices = POD_STAGES;
    if (op->type == POD_OP_HEALTH) {
        return true;
    }
    if (op->type == POD_OP_NEXT) {
        return check_link(op->value, count, "the value of macro operation", number, error);
    }
    if (op->type == POD_OP_WHEEL) {
        choices = POD_WHEELS;
    }
    if (op->type == POD_OP_PAIR) {
        choices = POD_WHEELS / 2;
    }
    return pod_check_range(op->value, 0, choices - 1, error, "level: macro operation %d: value",
                           number);
}

static bool check_chain_ends(const pod_macro_op *ops, int32_t first, pod_error *error)
{
    bool seen[POD_MAX_MACROS] = {false};
    for (int32_t op = first; ops[op].next != POD_NO_MACRO; op = ops[op].next) {
        seen[op] = true;
        if (seen[ops[op].next]) {
            return pod_fail(error,
                            "level: a macro chain loops: operation %d leads back to operation %d",
                            op, ops[op].next);
        }
    }
    return true;
}

/* A state may name any operation, so every chain must end, even one that no part starts. */
static bool check_macros(const pod_macro_op *ops, int32_t count, const int32_t *first_macro,
                         pod_error *error)
{
    for (int32_t p = 0; p < POD_PARTS; p++) {
        if (!check_link(first_macro[p], count, "the first macro of part", p, error)) {
            return false;
        }
    }
    for (int32_t i = 0; i < count; i++) {
        if (!pod_check_range(ops[i].type, POD_OP_STAGE, POD_OP_PAIR, error,
                             "level: macro operation %d: type", i) ||
            !check_value(&ops[i], i, count, error) ||
            !check_link(ops[i].next, count, "macro operation", i, error)) {
            return false;
        }
    }
    for (int32_t i = 0; i < count; i++) {
        if (!check_chain_ends(ops, i, error)) {
            return false;
        }
    }
    return true;
}

static bool check_roads(const pod_road *roads, int32_t count, pod_error *error)
{
    for (int32_t i = 0; i < count; i++) {
        if (!pod_check_range(roads[i].slipperiness, 0, MAX_SLIPPERINESS, error,
                             "level: road %d: slipperiness", i)) {
            return false;
        }
    }
    return true;
}

static bool check_gates(const pod_gate *gates, int32_t count, int32_t spots, pod_error *error)
{
    for (int32_t i = 0; i < count; i++) {
        if (!pod_check_range(gates[i].first_spot, 0, spots, error, "level: gate %d: first_spot",
                             i) ||
            !pod_check_range(gates[i].spot_count, 0, spots - gates[i].first_spot, error,
                             "level: gate %d: spot_count", i)) {
            return false;
        }
    }
    return true;
}

static bool check_zones(const pod_zone *zones, int32_t count, pod_error *error)
{
    for (int32_t i = 0; i < count; i++) {
        if (!pod_check_range(zones[i].kind, POD_ZONE_REPAIR, POD_ZONE_DAMAGE_ON, error,
                             "level: zone %d: kind", i)) {
            return false;
        }
    }
    return true;
}

bool pod_check_contents(const pod_level_header *header, const void *const items[SECTIONS],
                        pod_error *error)
{
    const pod_section *section = header->section;
    return check_settings(header, error) &&
           check_cars(items[SECTION_CARS], section[SECTION_CARS].count, error) &&
           check_macros(items[SECTION_MACROS], section[SECTION_MACROS].count, header->first_macro,
                        error) &&
           check_roads(items[SECTION_ROADS], section[SECTION_ROADS].count, error) &&
           check_gates(items[SECTION_GATES], section[SECTION_GATES].count,
                       section[SECTION_SPOTS].count, error) &&
           check_zones(items[SECTION_ZONES], section[SECTION_ZONES].count, error);
}
