/* Checks a level once, so that the physics can follow every number in it without a test. */
#include "emu/standin/game/game.h"

enum {
    LEVEL_MAGIC = 0x4C444F50, /* "PODL" */
    LEVEL_VERSION = 1,
    MAX_WORDS = 64 << 20,
    MAX_FACES = 1000000,
    MAX_MARKS = 4096,
};

#define WORDS(type) (sizeof(type) / sizeof(uint32_t))

static const struct {
    uint32_t item_words, most;
} section_shapes[SECTIONS] = {
    [SECTION_CARS] = {WORDS(CarRecord), MAX_CARS},
    [SECTION_MACROS] = {WORDS(MacroRecord), MAX_MACROS},
    [SECTION_ROADS] = {WORDS(Road), MAX_FACES},
    [SECTION_WALLS] = {WORDS(Wall), MAX_FACES},
    [SECTION_GATES] = {WORDS(Gate), MAX_MARKS},
    [SECTION_SPOTS] = {WORDS(Spot), MAX_FACES},
    [SECTION_ZONES] = {WORDS(Zone), MAX_MARKS},
    [SECTION_ROAD_INDEX] = {1, MAX_WORDS},
    [SECTION_WALL_INDEX] = {1, MAX_WORDS},
    [SECTION_ZONE_INDEX] = {1, MAX_WORDS},
};

static bool between(int32_t value, int32_t low, int32_t high)
{
    return low <= value && value <= high;
}

/* Do `count` items from `first` on lie among `total`? */
static bool fits(uint32_t first, uint32_t count, uint32_t total)
{
    return first <= total && count <= total - first;
}

static bool sections_fit(const Level *level)
{
    const uint32_t table_words = level->words - offsetof(Level, sections) / sizeof(uint32_t);
    if (level->section_count < SECTIONS || level->section_count > table_words / WORDS(Section)) {
        return false;
    }
    for (int s = 0; s < SECTIONS; s++) {
        const Section *section = &level->sections[s];
        if (section->count > section_shapes[s].most ||
            !fits(section->position, section->count * section_shapes[s].item_words, level->words)) {
            return false;
        }
    }
    return true;
}

static bool cars_are_sound(const Level *level)
{
    const CarRecord *records = section_items(level, SECTION_CARS);
    const uint32_t count = level->sections[SECTION_CARS].count;
    for (uint32_t i = 0; i < count; i++) {
        if (!between(records[i].gears, 1, MAX_GEARS)) {
            return false;
        }
    }
    return count > 0;
}

static bool operation_is_sound(const MacroRecord *operation, int32_t last)
{
    switch (operation->type) {
    case MACRO_STAGE:
    case MACRO_BOX:
        return between(operation->value, 0, STAGES - 1);
    case MACRO_HEALTH:
        return true;
    case MACRO_NEXT:
        return between(operation->value, NO_MACRO, last);
    case MACRO_WHEEL:
        return between(operation->value, 0, WHEELS - 1);
    case MACRO_PAIR:
        return between(operation->value, 0, 1);
    default:
        return false;
    }
}

/* A chain with more links than there are operations has looped. */
static bool chain_ends(const MacroRecord *operations, int32_t count, int32_t number)
{
    for (int32_t links = 0; number != NO_MACRO; links++) {
        if (links == count || !between(number, 0, count - 1)) {
            return false;
        }
        number = operations[number].next;
    }
    return true;
}

static bool macros_are_sound(const Level *level)
{
    const MacroRecord *operations = section_items(level, SECTION_MACROS);
    const int32_t count = (int32_t)level->sections[SECTION_MACROS].count;
    for (int32_t i = 0; i < count; i++) {
        if (!operation_is_sound(&operations[i], count - 1) || !chain_ends(operations, count, i)) {
            return false;
        }
    }
    for (int p = 0; p < PARTS; p++) {
        if (!between(level->first_macro[p], NO_MACRO, count - 1)) {
            return false;
        }
    }
    return true;
}

static bool track_is_sound(const Level *level)
{
    const Section *sections = level->sections;
    const Road *roads = section_items(level, SECTION_ROADS);
    const Gate *gates = section_items(level, SECTION_GATES);
    const Zone *zones = section_items(level, SECTION_ZONES);
    bool sound = true;
    for (uint32_t i = 0; i < sections[SECTION_ROADS].count; i++) {
        sound &= between(roads[i].slipperiness, 0, UINT8_MAX);
    }
    for (uint32_t i = 0; i < sections[SECTION_GATES].count; i++) {
        sound &= fits(gates[i].first_spot, gates[i].spot_count, sections[SECTION_SPOTS].count);
    }
    for (uint32_t i = 0; i < sections[SECTION_ZONES].count; i++) {
        sound &= between(zones[i].kind, ZONE_REPAIR, ZONE_DAMAGE_ON);
    }
    return sound;
}

static bool index_is_sound(const Level *level, int index_section, int item_section)
{
    const Index *index = section_items(level, index_section);
    const uint32_t words = level->sections[index_section].count;
    if (words < WORDS(Index) || index->shift > 31 || __builtin_popcount(index->buckets) != 1 ||
        !fits(WORDS(Index), index->buckets + 1, words) || index->start[0] != 0) {
        return false;
    }
    for (uint32_t b = 0; b < index->buckets; b++) {
        if (index->start[b] > index->start[b + 1]) {
            return false;
        }
    }
    const uint32_t listed = index->start[index->buckets];
    if (!fits(WORDS(Index) + index->buckets + 1, listed, words)) {
        return false;
    }
    for (uint32_t i = 0; i < listed; i++) {
        if (index_items(index)[i] >= level->sections[item_section].count) {
            return false;
        }
    }
    return true;
}

const char *level_fault(const Level *level, uint32_t size)
{
    if (size < sizeof *level || level->magic != LEVEL_MAGIC || level->version != LEVEL_VERSION) {
        return "not a level of version 1";
    }
    if (level->words > MAX_WORDS || level->words * sizeof(uint32_t) != size) {
        return "the level is not as long as its header says";
    }
    if (level->damage_mode > DAMAGE_SECTOR || level->laps > INT16_MAX) {
        return "the damage mode or the number of laps is out of range";
    }
    if (!sections_fit(level)) {
        return "a section is missing, too large or outside the level";
    }
    if (!cars_are_sound(level)) {
        return "a level needs 1 to 8 cars, each with 1 to 9 gears";
    }
    if (!macros_are_sound(level)) {
        return "a macro loops, points nowhere, or has a bad type or value";
    }
    if (!track_is_sound(level)) {
        return "a road's slipperiness, a gate's spots or a zone's kind is out of range";
    }
    if (!index_is_sound(level, SECTION_ROAD_INDEX, SECTION_ROADS) ||
        !index_is_sound(level, SECTION_WALL_INDEX, SECTION_WALLS) ||
        !index_is_sound(level, SECTION_ZONE_INDEX, SECTION_ZONES)) {
        return "an index is malformed, or lists an item that does not exist";
    }
    return NULL;
}
