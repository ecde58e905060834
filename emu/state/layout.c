/* The field table, and look-up in it by name and by word. */
#include "emu/state/layout.h"

#include "emu/base/memory.h"

#include <assert.h>
#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* A slot counts from the start of its field's group, so that it survives a global field being
 * put in front of the car fields. */
typedef struct {
    uint16_t ordinal; /* from 1; 0 is an empty slot */
    bool per_car;
} name_slot;

/* An open-addressed hash table, at most half full. */
struct layout_names {
    uint32_t slot_count; /* a power of two */
    name_slot slots[];
};

enum {
    FEWEST_SLOTS = 64
};

static uint32_t field_count(const layout *words)
{
    return words->global_count + words->car_field_count;
}

/* FNV-1a, in lower case. */
static uint32_t hash_name(const char *name)
{
    uint32_t hash = 2166136261U;
    for (; *name; name++) {
        hash = (hash ^ (uint32_t)tolower((unsigned char)*name)) * 16777619U;
    }
    return hash ^ hash >> 16;
}

static const field *field_in(const layout *words, name_slot slot)
{
    return &words->fields[(slot.per_car ? words->global_count : 0) + slot.ordinal - 1];
}

/* The slot that holds the name, or the empty one where it belongs. */
static name_slot *slot_for(const layout *words, const char *name)
{
    const uint32_t mask = words->names->slot_count - 1;
    for (uint32_t at = hash_name(name);; at++) {
        name_slot *slot = &words->names->slots[at & mask];
        if (slot->ordinal == 0 || strcasecmp(field_in(words, *slot)->name, name) == 0) {
            return slot;
        }
    }
}

static void enter_name(layout *words, uint32_t index)
{
    const field *named = &words->fields[index];
    const uint32_t first = named->per_car ? words->global_count : 0;
    *slot_for(words, named->name) = (name_slot){(uint16_t)(index - first + 1), named->per_car};
}

static void make_room_for_name(layout *words)
{
    const uint32_t old_count = words->names ? words->names->slot_count : 0;
    if (field_count(words) < old_count / 2) {
        return;
    }
    const uint32_t slot_count = old_count ? old_count * 2 : FEWEST_SLOTS;
    free(words->names);
    words->names = allocate(1, sizeof *words->names + slot_count * sizeof(name_slot));
    words->names->slot_count = slot_count;
    for (uint32_t i = 0; i < field_count(words); i++) {
        enter_name(words, i);
    }
}

/* Names are printed as they are, and typed in lists of patterns. */
static bool check_name(const char name[FIELD_NAME_SIZE], problem *why)
{
    const size_t length = strnlen(name, FIELD_NAME_SIZE);
    if (length == 0 || length == FIELD_NAME_SIZE) {
        return fail(why, "a field's name must have 1 to %d characters", FIELD_NAME_SIZE - 1);
    }
    for (size_t i = 0; i < length; i++) {
        const unsigned char letter = (unsigned char)name[i];
        if (letter <= ' ' || letter > '~' || letter == ',' || letter == '*') {
            return fail(why,
                        "a field's name has the byte 0x%02X after '%.*s'. Names are printable "
                        "ASCII without spaces, commas or stars",
                        letter, (int)i, name);
        }
    }
    return true;
}

static void insert_field(layout *words, const field *added)
{
    const uint32_t count = field_count(words);
    const uint32_t index = added->per_car ? count : words->global_count;
    make_room_for_name(words);
    words->fields = grow_array(words->fields, count, sizeof(field));
    memmove(&words->fields[index + 1], &words->fields[index], (count - index) * sizeof(field));
    words->fields[index] = *added;
    if (added->per_car) {
        words->car_field_count++;
    } else {
        words->global_count++;
    }
    enter_name(words, index);
}

bool layout_add(layout *words, const field *added, problem *why)
{
    if (!check_name(added->name, why)) {
        return false;
    }
    if (layout_find(words, added->name)) {
        return fail(why, "there is already a field named '%s'", added->name);
    }
    if (field_count(words) == LAYOUT_MAX_FIELDS) {
        return fail(why, "field '%s' is past the limit of %s fields", added->name,
                    with_commas(LAYOUT_MAX_FIELDS).text);
    }
    insert_field(words, added);
    return true;
}

void layout_copy(layout *to, const layout *from)
{
    *to = (layout){.cars = from->cars};
    for (uint32_t i = 0; i < field_count(from); i++) {
        insert_field(to, &from->fields[i]);
    }
}

void layout_free(layout *words)
{
    free(words->fields);
    free(words->names);
    *words = (layout){0};
}

uint32_t layout_word_count(const layout *words)
{
    return words->global_count + words->cars * words->car_field_count;
}

uint32_t layout_fed_count(const layout *words)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < field_count(words); i++) {
        if (words->fields[i].fed) {
            count += words->fields[i].per_car ? words->cars : 1;
        }
    }
    return count;
}

uint32_t *layout_fed_words(const layout *words, uint32_t *count)
{
    uint32_t *listed = allocate(layout_word_count(words), sizeof *listed);
    *count = 0;
    for (uint32_t word = 0; word < layout_word_count(words); word++) {
        if (layout_field_of(words, word)->fed) {
            listed[(*count)++] = word;
        }
    }
    return listed;
}

const field *layout_field_of(const layout *words, uint32_t word)
{
    assert(word < layout_word_count(words));
    if (word < words->global_count) {
        return &words->fields[word];
    }
    const uint32_t in_car = (word - words->global_count) % words->car_field_count;
    return &words->fields[words->global_count + in_car];
}

int32_t layout_car_of(const layout *words, uint32_t word)
{
    assert(word < layout_word_count(words));
    if (word < words->global_count) {
        return NO_CAR;
    }
    return (int32_t)((word - words->global_count) / words->car_field_count);
}

const field *layout_find(const layout *words, const char *name)
{
    if (!words->names) {
        return NULL;
    }
    const name_slot *slot = slot_for(words, name);
    return slot->ordinal ? field_in(words, *slot) : NULL;
}

uint32_t layout_word(const layout *words, const char *name, int32_t car)
{
    const field *found = layout_find(words, name);
    if (!found) {
        return NO_WORD;
    }
    const uint32_t index = (uint32_t)(found - words->fields);
    if (!found->per_car) {
        return index;
    }
    if (car < 0 || (uint32_t)car >= words->cars) {
        return NO_WORD;
    }
    return index + (uint32_t)car * words->car_field_count;
}
