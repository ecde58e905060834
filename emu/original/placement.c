#include "emu/original/placement.h"

#include <stdio.h>
#include <stdlib.h>

static bool locate_instance(const profile_record *record, const machine *guest, uint32_t parent,
                            uint32_t index, uint32_t *address, problem *why)
{
    uint32_t start = 0;
    if (!address_follow(&record->place, guest, parent, &start, why)) {
        return false;
    }
    const uint64_t at = start + (uint64_t)index * record->stride;
    if (at > UINT32_MAX) {
        return fail(why, "instance %u lies past the end of memory", index);
    }
    const address_path entry = {.depth = record->via_pointers, .offsets = {(uint32_t)at}};
    if (!address_follow(&entry, guest, 0, address, why)) {
        return false;
    }
    if (start == 0 || *address == 0) {
        return fail(why, "the pointer to it is null");
    }
    if (!machine_memory(guest, *address, record->size ? record->size : 1)) {
        return fail(why, "its 0x%X bytes at 0x%X are outside the original's memory", record->size,
                    *address);
    }
    return true;
}

static bool count_instances(const placement *placed, const profile_record *record,
                            const machine *guest, uint32_t parents, uint32_t *each, problem *why)
{
    if (!address_follow(&record->count, guest, 0, each, why)) {
        return false;
    }
    const uint64_t total = (uint64_t)parents * *each;
    if (record == placed->parsed->car && (total == 0 || total > LAYOUT_MAX_CARS)) {
        return fail(why, "there are %s cars, and there must be 1 to %d", with_commas(total).text,
                    LAYOUT_MAX_CARS);
    }
    if (total + placed->instance_count > PROFILE_MAX_INSTANCES) {
        return fail(why, "its %s instances pass the limit of %s for all records together",
                    with_commas(total).text, with_commas(PROFILE_MAX_INSTANCES).text);
    }
    return true;
}

static bool place_record(placement *placed, const profile_record *record, const machine *guest,
                         problem *why)
{
    uint32_t origin = 0;
    const instance_list parents =
        record->parent ? *placement_of(placed, record->parent) : (instance_list){&origin, 1};
    uint32_t each = 0;
    if (!count_instances(placed, record, guest, parents.count, &each, why)) {
        return false;
    }
    const uint32_t count = parents.count * each;
    uint32_t *addresses = allocate(count, sizeof *addresses);
    for (uint32_t i = 0; i < count; i++) {
        if (!locate_instance(record, guest, parents.addresses[i / each], i % each, &addresses[i],
                             why)) {
            free(addresses);
            return false;
        }
    }
    placed->records[record - placed->parsed->records] = (instance_list){addresses, count};
    placed->instance_count += count;
    return true;
}

/* Any other record that cannot be reached is a mistake, with or without a level. */
static bool depends_on_memory(const profile_record *record)
{
    return record->parent || record->via_pointers || record->place.depth > 0 ||
           record->count.depth > 0;
}

bool placement_find(placement *placed, const profile *parsed, const machine *guest, bool partial,
                    problem *why)
{
    *placed = (placement){.parsed = parsed};
    placed->records = allocate(parsed->record_count, sizeof *placed->records);
    for (uint32_t nesting = 0; nesting < PROFILE_MAX_NESTING; nesting++) {
        for (size_t i = 0; i < parsed->record_count; i++) {
            const profile_record *record = &parsed->records[i];
            if (record->nesting != nesting || place_record(placed, record, guest, why)) {
                continue;
            }
            problem_locate(why, "%s:%u: record '%s'", parsed->file.path, record->line,
                           record->name);
            if (!partial || !depends_on_memory(record)) {
                return false;
            }
            if (!placed->first_left_out.text[0] || record == parsed->car) {
                placed->first_left_out = *why;
            }
        }
    }
    return true;
}

void placement_free(placement *placed)
{
    for (size_t i = 0; placed->records && i < placed->parsed->record_count; i++) {
        free(placed->records[i].addresses);
    }
    free(placed->records);
    placed->records = NULL;
}

const instance_list *placement_of(const placement *placed, const profile_record *record)
{
    return &placed->records[record - placed->parsed->records];
}

instance_list placement_cars(const placement *placed)
{
    return placed->parsed->car ? *placement_of(placed, placed->parsed->car) : (instance_list){0};
}

/* How many instances of `record` each instance of `outer` holds. */
static uint32_t count_within(const placement *placed, const profile_record *record,
                             const profile_record *outer)
{
    return placement_of(placed, record)->count / placement_of(placed, outer)->count;
}

uint32_t placement_outer(const placement *placed, const profile_record *record, uint32_t instance,
                         const profile_record *outer)
{
    for (const profile_record *around = record; around; around = around->parent) {
        if (around == outer) {
            return instance / count_within(placed, record, outer);
        }
    }
    return NULL_INDEX;
}

int32_t placement_car(const placement *placed, const profile_record *record, uint32_t instance)
{
    const uint32_t car = placement_outer(placed, record, instance, placed->parsed->car);
    return car == NULL_INDEX ? NO_CAR : (int32_t)car;
}

instance_list placement_table(const placement *placed, const profile_record *record,
                              uint32_t instance, const profile_record *table)
{
    const instance_list all = *placement_of(placed, table);
    for (const profile_record *shared = table->parent; shared && all.count;
         shared = shared->parent) {
        const uint32_t index = placement_outer(placed, record, instance, shared);
        if (index != NULL_INDEX) {
            const uint32_t count = count_within(placed, table, shared);
            return (instance_list){all.addresses + (size_t)index * count, count};
        }
    }
    return all;
}

const char *placement_label(const placement *placed, const profile_record *record,
                            uint32_t instance, number_text *storage)
{
    const uint32_t index =
        record->parent ? instance % count_within(placed, record, record->parent) : instance;
    if (record->names) {
        return record->names[index];
    }
    (void)snprintf(storage->text, sizeof storage->text, "%u", index);
    return storage->text;
}

uint32_t instance_index(instance_list list, uint32_t address)
{
    /* Most tables are arrays, where a division finds the place. */
    if (list.count > 1 && list.addresses[1] > list.addresses[0]) {
        const uint32_t stride = list.addresses[1] - list.addresses[0];
        const uint32_t guess = (address - list.addresses[0]) / stride;
        if (guess < list.count && list.addresses[guess] == address) {
            return guess;
        }
    }
    for (uint32_t i = 0; i < list.count; i++) {
        if (list.addresses[i] == address) {
            return i;
        }
    }
    return NULL_INDEX;
}
