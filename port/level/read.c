/* Reads a level's block, and trusts none of it. */
#include "../maths/fixed.h"
#include "check.h"
#include "index.h"
#include "props.h"

enum {
    SECTION_TABLE_AT = offsetof(pod_level_header, section) / WORD_BYTES
};

static int32_t word_at(const uint8_t *bytes, size_t position)
{
    const uint8_t *b = bytes + position * WORD_BYTES;
    return wrap(b[0] | (uint32_t)b[1] << 8 | (uint32_t)b[2] << 16 | (uint32_t)b[3] << 24);
}

bool pod_level_check_block(const uint8_t *bytes, size_t size, pod_error *error)
{
    if (size < WORD_BYTES || word_at(bytes, 0) != LEVEL_MAGIC) {
        return pod_fail(error, "level: it does not start with PODL, so it is not a level");
    }
    if (size < sizeof(pod_level_header)) {
        return pod_fail(error, "level: it ends inside its header, after %zu bytes", size);
    }
    if (word_at(bytes, 1) > LEVEL_VERSION) {
        return pod_fail(error, "level: version %d needs a newer release. This one reads up to %d",
                        (int)word_at(bytes, 1), LEVEL_VERSION);
    }
    const int32_t length = word_at(bytes, 2);
    if (!pod_check_range(word_at(bytes, 1), LEVEL_VERSION, LEVEL_VERSION, error,
                         "level: version") ||
        !pod_check_range(length, WORDS_IN(pod_level_header), LEVEL_MAX_WORDS, error,
                         "level: the length in words")) {
        return false;
    }
    const size_t expected = (size_t)length * WORD_BYTES;
    return size == expected ||
           pod_fail(error, "level: it has %zu bytes, but its header says %zu", size, expected);
}

static bool check_section(const pod_level_header *header, int32_t number, pod_error *error)
{
    const pod_section *section = &header->section[number];
    const pod_section_form *form = pod_section_form_of(number);
    if (!pod_check_count(number, section->count, error)) {
        return false;
    }
    const int32_t header_end = SECTION_TABLE_AT + header->section_count * WORDS_IN(pod_section);
    const int64_t end = section->position + (int64_t)section->count * form->item_words;
    if (section->position >= (section->count ? header_end : 0) && end <= header->length) {
        return true;
    }
    return pod_fail(error, "level: the %s run from word %d to %lld, outside words %d to %d",
                    form->name, section->position, (long long)end, header_end, header->length);
}

static bool find_sections(const int32_t *words, const void *items[SECTIONS], pod_error *error)
{
    const pod_level_header *header = (const pod_level_header *)words;
    const int32_t room = (header->length - SECTION_TABLE_AT) / WORDS_IN(pod_section);
    if (!pod_check_range(header->section_count, SECTION_PROPS, room, error,
                         "level: the number of sections")) {
        return false;
    }
    const int32_t known = header->section_count >= SECTIONS ? SECTIONS : SECTION_PROPS;
    for (int32_t s = 0; s < known; s++) {
        if (!check_section(header, s, error)) {
            return false;
        }
        items[s] = words + header->section[s].position;
    }
    return true;
}

/* The starts rise from 0 to the number of entries, and the items rise within each bucket. */
static bool check_buckets(const pod_index *index, int32_t entries, int32_t item_count,
                          const char *name, pod_error *error)
{
    const int32_t *start = index->start;
    if (!pod_check_range(start[0], 0, 0, error, "level: %s index: the first start", name) ||
        !pod_check_range(start[index->buckets], entries, entries, error,
                         "level: %s index: the last start", name)) {
        return false;
    }
    for (int32_t h = 0; h < index->buckets; h++) {
        if (!pod_check_range(start[h + 1], start[h], entries, error, "level: %s index: start %d",
                             name, h + 1)) {
            return false;
        }
        int32_t previous = -1;
        for (int32_t i = start[h]; i < start[h + 1]; i++) {
            const int32_t item = index->items[i];
            if (item <= previous || item >= item_count) {
                return pod_fail(
                    error, "level: %s index: bucket %d lists item %d, which is %s", name, h, item,
                    item < 0 || item >= item_count ? "not in the level" : "out of order");
            }
            previous = item;
        }
    }
    return true;
}

static bool read_index(const int32_t *level, pod_section section, pod_section indexed,
                       const char *name, pod_index *index, pod_error *error)
{
    const int32_t *words = level + section.position;
    const int32_t room = section.count - INDEX_HEADER_WORDS - 1;
    const int32_t buckets = words[1];
    if (!pod_check_range(words[0], 0, MAX_SHIFT, error, "level: %s index: shift", name) ||
        !pod_check_range(buckets, 1, room, error, "level: %s index: buckets", name)) {
        return false;
    }
    if (buckets & (buckets - 1)) {
        return pod_fail(error, "level: %s index: %d buckets is not a power of two", name, buckets);
    }
    *index = pod_index_view(words);
    return check_buckets(index, room - buckets, indexed.count, name, error);
}

static bool check_prop_order(const pod_prop *props, int32_t count, pod_error *error)
{
    for (int32_t i = 1; i < count; i++) {
        if (props[i].kind < props[i - 1].kind) {
            return pod_fail(error, "level: prop %d is out of order: its kind is %d, after %d", i,
                            props[i].kind, props[i - 1].kind);
        }
    }
    return true;
}

static bool read_props(const int32_t *words, const pod_prop *props, pod_level_view *view,
                       pod_error *error)
{
    const pod_section *section = view->header->section;
    view->props = props;
    view->prop_count = section[SECTION_PROPS].count;
    return pod_check_props(props, view->prop_count, error) &&
           check_prop_order(props, view->prop_count, error) &&
           read_index(words, section[SECTION_PROP_INDEX], section[SECTION_PROPS], "prop",
                      &view->prop_index, error);
}

bool pod_level_read(const uint8_t *bytes, size_t size, int32_t *words, pod_level_view *view,
                    pod_error *error)
{
    for (size_t i = 0; i < size / WORD_BYTES; i++) {
        words[i] = word_at(bytes, i);
    }
    const pod_level_header *header = (const pod_level_header *)words;
    const pod_section *section = header->section;
    const void *items[SECTIONS] = {NULL};
    if (!find_sections(words, items, error) || !pod_check_contents(header, items, error)) {
        return false;
    }
    *view = (pod_level_view){
        .header = header,
        .cars = items[SECTION_CARS],
        .macros = items[SECTION_MACROS],
        .roads = items[SECTION_ROADS],
        .walls = items[SECTION_WALLS],
        .gates = items[SECTION_GATES],
        .spots = items[SECTION_SPOTS],
        .zones = items[SECTION_ZONES],
        .car_count = section[SECTION_CARS].count,
        .macro_count = section[SECTION_MACROS].count,
        .road_count = section[SECTION_ROADS].count,
        .gate_count = section[SECTION_GATES].count,
    };
    return read_index(words, section[SECTION_ROAD_INDEX], section[SECTION_ROADS], "road",
                      &view->road_index, error) &&
           read_index(words, section[SECTION_WALL_INDEX], section[SECTION_WALLS], "wall",
                      &view->wall_index, error) &&
           read_index(words, section[SECTION_ZONE_INDEX], section[SECTION_ZONES], "zone",
                      &view->zone_index, error) &&
           (!items[SECTION_PROPS] || read_props(words, items[SECTION_PROPS], view, error));
}
