/* Compiles a level: shapes its records, checks them as the reader will, indexes them, and writes
 * the block. */
#include "check.h"
#include "index.h"
#include "props.h"
#include "standard_macros.h"

#include <stdlib.h>
#include <string.h>

enum {
    DEFAULT_LAPS = 3
};

typedef struct {
    pod_level_header header;
    const void *items[SECTIONS];
    void *owned[SECTIONS];
    pod_error *error;
} draft;

pod_level_def pod_default_level_def(void)
{
    pod_level_def def = {.damage_mode = POD_DAMAGE_OFF, .laps = DEFAULT_LAPS};
    for (int32_t p = 0; p < POD_PARTS; p++) {
        def.first_macro[p] = POD_NO_MACRO;
    }
    return def;
}

/* Takes the caller's items as they are. Those that need shaping are replaced later. */
static bool take(draft *d, int32_t section, const void *items, size_t count)
{
    const int64_t number = (uint64_t)count > INT64_MAX ? INT64_MAX : (int64_t)count;
    if (!pod_check_count(section, number, d->error)) {
        return false;
    }
    if (count > 0 && !items) {
        return pod_fail(d->error, "level: %zu %s are counted, but their pointer is NULL", count,
                        pod_section_form_of(section)->name);
    }
    d->items[section] = items;
    d->header.section[section].count = (int32_t)count;
    return true;
}

static bool take_all(draft *d, const pod_level_def *def)
{
    memcpy(d->header.first_macro, def->first_macro, sizeof def->first_macro);
    return take(d, SECTION_CARS, def->cars, def->car_count) &&
           take(d, SECTION_MACROS, def->macros, def->macros ? def->macro_count : 0) &&
           take(d, SECTION_ROADS, def->roads, def->road_count) &&
           take(d, SECTION_WALLS, def->walls, def->wall_count) &&
           take(d, SECTION_GATES, def->gates, def->gate_count) &&
           take(d, SECTION_SPOTS, def->spots, def->spot_count) &&
           take(d, SECTION_ZONES, def->zones, def->zone_count) &&
           take(d, SECTION_PROPS, def->props, def->prop_count);
}

/* Gives a section room of its own for so many items. */
static void *make_room(draft *d, int32_t section, size_t count)
{
    const size_t item_size = (size_t)pod_section_form_of(section)->item_words * WORD_BYTES;
    void *room = calloc(count + 1, item_size);
    if (!room) {
        pod_fail_memory(d->error);
    }
    d->items[section] = room;
    d->owned[section] = room;
    return room;
}

static bool shape_cars(draft *d, const pod_level_def *def)
{
    pod_car_record *records = make_room(d, SECTION_CARS, def->car_count);
    if (!records) {
        return false;
    }
    for (size_t i = 0; i < def->car_count; i++) {
        records[i] = pod_car_pack(&def->cars[i]);
    }
    return true;
}

static bool supply_macros(draft *d)
{
    pod_macro_op *ops = make_room(d, SECTION_MACROS, STANDARD_OPS);
    if (!ops) {
        return false;
    }
    pod_standard_macros(ops, d->header.first_macro);
    return take(d, SECTION_MACROS, ops, STANDARD_OPS);
}

static bool shape_roads(draft *d, const pod_level_def *def)
{
    pod_road *roads = make_room(d, SECTION_ROADS, 2 * def->road_count);
    if (!roads) {
        return false;
    }
    int32_t count = 0;
    for (size_t i = 0; i < def->road_count; i++) {
        const pod_face *face = &def->roads[i];
        if (!pod_check_face(face, "road", i, d->error) ||
            !pod_check_range(face->slipperiness, 0, MAX_SLIPPERINESS, d->error,
                             "level: road %zu: slipperiness", i)) {
            return false;
        }
        count += pod_shape_roads(face, roads + count);
    }
    d->header.section[SECTION_ROADS].count = count;
    return pod_check_range(count, 0, POD_MAX_FACES, d->error,
                           "level: the number of road triangles");
}

static bool shape_walls(draft *d, const pod_level_def *def)
{
    pod_wall *walls = make_room(d, SECTION_WALLS, def->wall_count);
    if (!walls) {
        return false;
    }
    int32_t count = 0;
    for (size_t i = 0; i < def->wall_count; i++) {
        if (!pod_check_face(&def->walls[i], "wall", i, d->error)) {
            return false;
        }
        count += pod_shape_wall(&def->walls[i], walls + count);
    }
    d->header.section[SECTION_WALLS].count = count;
    return true;
}

static bool shape_zones(draft *d, const pod_level_def *def)
{
    pod_zone *zones = make_room(d, SECTION_ZONES, def->zone_count);
    if (!zones) {
        return false;
    }
    for (size_t i = 0; i < def->zone_count; i++) {
        zones[i] = def->zones[i];
        if (!pod_shape_zone(&zones[i], i, d->error)) {
            return false;
        }
    }
    return true;
}

static bool shape_props(draft *d, const pod_level_def *def)
{
    pod_prop *props = make_room(d, SECTION_PROPS, def->prop_count);
    if (!props || !pod_check_props(def->props, (int32_t)def->prop_count, d->error)) {
        return false;
    }
    pod_sort_props(def->props, def->prop_count, props);
    return true;
}

static bool shape_all(draft *d, const pod_level_def *def)
{
    return shape_cars(d, def) && (def->macros || supply_macros(d)) && shape_roads(d, def) &&
           shape_walls(d, def) && shape_zones(d, def) && shape_props(d, def);
}

static bool add_index(draft *d, int32_t section, int32_t indexed, pod_footprint_finder *footprint)
{
    int32_t *words =
        pod_index_build(d->items[indexed], d->header.section[indexed].count, footprint);
    if (!words) {
        return pod_fail_memory(d->error);
    }
    d->items[section] = words;
    d->owned[section] = words;
    d->header.section[section].count = pod_index_word_count(words);
    return true;
}

static bool index_all(draft *d)
{
    return add_index(d, SECTION_ROAD_INDEX, SECTION_ROADS, pod_road_footprint) &&
           add_index(d, SECTION_WALL_INDEX, SECTION_WALLS, pod_wall_footprint) &&
           add_index(d, SECTION_ZONE_INDEX, SECTION_ZONES, pod_zone_footprint) &&
           add_index(d, SECTION_PROP_INDEX, SECTION_PROPS, pod_prop_footprint);
}

static int32_t section_words(const draft *d, int32_t section)
{
    return d->header.section[section].count * pod_section_form_of(section)->item_words;
}

/* Little-endian, on any host. */
static uint8_t *put_words(uint8_t *to, const void *words, int32_t count)
{
    for (size_t i = 0; i < (size_t)count; i++) {
        uint32_t word;
        memcpy(&word, (const uint8_t *)words + i * WORD_BYTES, sizeof word);
        for (int bit = 0; bit < 32; bit += 8) {
            *to++ = (uint8_t)(word >> bit);
        }
    }
    return to;
}

static bool write_block(draft *d, pod_level *level)
{
    pod_level_header *header = &d->header;
    const int32_t header_words =
        WORDS_IN(pod_level_header) - (SECTIONS - header->section_count) * WORDS_IN(pod_section);
    header->length = header_words;
    for (int32_t s = 0; s < header->section_count; s++) {
        header->section[s].position = header->length;
        header->length += section_words(d, s);
    }
    const size_t size = (size_t)header->length * WORD_BYTES;
    uint8_t *bytes = malloc(size);
    if (!bytes) {
        return pod_fail_memory(d->error);
    }
    uint8_t *to = put_words(bytes, header, header_words);
    for (int32_t s = 0; s < header->section_count; s++) {
        to = put_words(to, d->items[s], section_words(d, s));
    }
    *level = (pod_level){bytes, size};
    return true;
}

bool pod_level_build(const pod_level_def *def, pod_level *level, pod_error *error)
{
    draft d = {.header = {.magic = LEVEL_MAGIC,
                          .version = LEVEL_VERSION,
                          .damage_mode = def->damage_mode,
                          .laps = def->laps,
                          .section_count = def->prop_count > 0 ? SECTIONS : SECTION_PROPS},
               .error = error};
    *level = (pod_level){0};
    const bool built = take_all(&d, def) && shape_all(&d, def) &&
                       pod_check_contents(&d.header, d.items, error) && index_all(&d) &&
                       write_block(&d, level);
    for (int32_t s = 0; s < SECTIONS; s++) {
        free(d.owned[s]);
    }
    return built;
}

void pod_level_free(pod_level *level)
{
    free(level->bytes);
    *level = (pod_level){0};
}
