/* The size and limits of each section, and where a car's fields lie in its record. */
#include "layout.h"

#include <string.h>

static const pod_section_form forms[SECTIONS] = {
    [SECTION_CARS] = {"cars", CAR_WORDS, 1, POD_MAX_CARS},
    [SECTION_MACROS] = {"macro operations", WORDS_IN(pod_macro_op), 0, POD_MAX_MACROS},
    [SECTION_ROADS] = {"roads", WORDS_IN(pod_road), 0, POD_MAX_FACES},
    [SECTION_WALLS] = {"walls", WORDS_IN(pod_wall), 0, POD_MAX_FACES},
    [SECTION_GATES] = {"gates", WORDS_IN(pod_gate), 0, POD_MAX_GATES},
    [SECTION_SPOTS] = {"spots", WORDS_IN(pod_spot), 0, POD_MAX_SPOTS},
    [SECTION_ZONES] = {"zones", WORDS_IN(pod_zone), 0, POD_MAX_ZONES},
    [SECTION_ROAD_INDEX] = {"road index words", 1, INDEX_HEADER_WORDS + 2, LEVEL_MAX_WORDS},
    [SECTION_WALL_INDEX] = {"wall index words", 1, INDEX_HEADER_WORDS + 2, LEVEL_MAX_WORDS},
    [SECTION_ZONE_INDEX] = {"zone index words", 1, INDEX_HEADER_WORDS + 2, LEVEL_MAX_WORDS},
    [SECTION_PROPS] = {"props", WORDS_IN(pod_prop), 0, POD_MAX_PROPS},
    [SECTION_PROP_INDEX] = {"prop index words", 1, INDEX_HEADER_WORDS + 2, LEVEL_MAX_WORDS},
};

const pod_section_form *pod_section_form_of(int32_t section)
{
    return &forms[section];
}

/* A run of a car's words that its record holds too. */
typedef struct {
    size_t offset, words;
} run;

#define RUN(first_field, words)               \
    {                                         \
        offsetof(pod_car, first_field), words \
    }

/* In the record's order. */
static const run runs[] = {
    RUN(position, 3),
    RUN(axes.forward, 3),
    RUN(axes.up, 3),
    RUN(velocity, 3),
    RUN(rotation, 3),
    RUN(mass, 1),
    RUN(inertia, 3),
    RUN(gravity_factor, 4), /* to fin_rear */
    RUN(drive, 1),
    RUN(steering, 3), /* to return_speed */
    RUN(brakes, 3),   /* to force */
    RUN(engine.gears, 1),
    RUN(engine.ratio, POD_MAX_GEARS + 2), /* to shift_down */
    RUN(engine.torque, POD_TORQUE_POINTS),
    RUN(wheel[0], 12), /* to friction */
    RUN(wheel[1], 12),
    RUN(wheel[2], 12),
    RUN(wheel[3], 12),
    RUN(body.full_health, 1),
    RUN(body.part[0].version, 18),
    RUN(body.part[1].version, 18),
    RUN(body.part[2].version, 18),
    RUN(body.part[3].version, 18),
    RUN(body.part[4].version, 18),
    RUN(body.part[5].version, 18),
};

enum {
    RUN_COUNT = sizeof runs / sizeof runs[0]
};

void pod_car_unpack(const pod_car_record *record, pod_car *car)
{
    const char *from = (const char *)record;
    for (const run *r = runs; r < runs + RUN_COUNT; r++) {
        memcpy((char *)car + r->offset, from, r->words * WORD_BYTES);
        from += r->words * WORD_BYTES;
    }
}

pod_car_record pod_car_pack(const pod_car *car)
{
    pod_car_record record = {0};
    char *to = (char *)&record;
    for (const run *r = runs; r < runs + RUN_COUNT; r++) {
        memcpy(to, (const char *)car + r->offset, r->words * WORD_BYTES);
        to += r->words * WORD_BYTES;
    }
    return record;
}
