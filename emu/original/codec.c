#include "emu/original/codec.h"

#include "emu/base/bytes.h"
#include "emu/base/memory.h"

#include <stdlib.h>

/* A pointer outside its table reads as itself, so that it can be written back. The few that would
 * then pass for an index, or for null, read as this. */
#define WILD_POINTER (NULL_INDEX - 1)

static uint32_t pointer_as_index(instance_list table, uint32_t pointer)
{
    if (pointer == 0) {
        return NULL_INDEX;
    }
    const uint32_t index = instance_index(table, pointer);
    if (index != NULL_INDEX) {
        return index;
    }
    return pointer < table.count || pointer == NULL_INDEX ? WILD_POINTER : pointer;
}

static uint32_t index_as_pointer(instance_list table, uint32_t index)
{
    if (index == NULL_INDEX) {
        return 0;
    }
    return index < table.count ? table.addresses[index] : index;
}

static inline uint32_t read_slot(const word_slot *slot)
{
    if (slot->kind == SLOT_32) {
        return load_u32(slot->host);
    }
    switch (slot->kind) {
    case SLOT_I8:
        return (uint32_t)(int32_t)(int8_t)slot->host[0];
    case SLOT_U8:
        return slot->host[0];
    case SLOT_I16:
        return (uint32_t)(int32_t)(int16_t)load_u16(slot->host);
    case SLOT_U16:
        return load_u16(slot->host);
    default:
        return pointer_as_index(slot->table, load_u32(slot->host));
    }
}

static inline void write_slot(const word_slot *slot, uint32_t value)
{
    if (slot->kind == SLOT_32) {
        store_u32(slot->host, value);
    } else if (slot->kind == SLOT_POINTER) {
        store_u32(slot->host, index_as_pointer(slot->table, value));
    } else if (slot->kind == SLOT_I16 || slot->kind == SLOT_U16) {
        store_u16(slot->host, (uint16_t)value);
    } else {
        slot->host[0] = (uint8_t)value;
    }
}

void codec_find_runs(state_codec *codec)
{
    uint32_t count = 0;
    uint32_t word = 0;
    for (uint32_t group = 0; group <= codec->words.cars; group++) {
        const uint32_t end = codec->words.global_count + group * codec->words.car_field_count;
        for (word_run *run = NULL; word < end; word++) {
            const word_slot *slot = &codec->slots[word];
            const uint8_t *host = slot->kind == SLOT_32 ? slot->host : NULL;
            if (!run || !run->host || host != run->host + run->count * sizeof(uint32_t)) {
                run = APPEND(codec->runs, count);
                *run = (word_run){.host = host, .first = word};
            }
            run->count++;
        }
        codec->first_run[group + 1] = count;
    }
}

/* Four at a time, which compilers turn into one move. */
static void load_words(uint32_t *restrict to, const uint8_t *restrict from, size_t count)
{
    size_t at = 0;
    for (; count - at >= 4; at += 4) {
        for (size_t i = 0; i < 4; i++) {
            to[at + i] = load_u32(from + 4 * (at + i));
        }
    }
    for (; at < count; at++) {
        to[at] = load_u32(from + 4 * at);
    }
}

/* Group 0 is the globals, and the cars follow. */
static void read_group(const state_codec *codec, uint32_t group, uint32_t *words)
{
    for (uint32_t i = codec->first_run[group], end = codec->first_run[group + 1]; i < end; i++) {
        const word_run run = codec->runs[i];
        if (run.host) {
            load_words(words + run.first, run.host, run.count);
        } else {
            words[run.first] = read_slot(&codec->slots[run.first]);
        }
    }
}

static void write_words(const word_slot *slots, uint32_t first, uint32_t count,
                        const uint32_t *words)
{
    for (uint32_t word = first; word < first + count; word++) {
        write_slot(&slots[word], words[word]);
    }
}

void codec_read(const state_codec *codec, state_scope scope, uint32_t *words)
{
    if (scope.globals) {
        read_group(codec, 0, words);
    }
    for (uint32_t car = 0; car < codec->words.cars && scope.cars >> car; car++) {
        if (scope.cars >> car & 1) {
            read_group(codec, 1 + car, words);
        }
    }
}

void codec_write(const state_codec *codec, state_scope scope, const uint32_t *words)
{
    const uint32_t globals = codec->words.global_count;
    const uint32_t each = codec->words.car_field_count;
    if (scope.globals) {
        write_words(codec->slots, 0, globals, words);
    }
    for (uint32_t car = 0; car < codec->words.cars && scope.cars >> car; car++) {
        if (scope.cars >> car & 1) {
            write_words(codec->slots, globals + car * each, each, words);
        }
    }
}

void codec_write_word(const state_codec *codec, uint32_t word, uint32_t value)
{
    write_slot(&codec->slots[word], value);
}

uint32_t codec_word_size(const state_codec *codec, uint32_t word)
{
    return layout_field_of(&codec->words, word)->bits / 8U;
}

uint32_t codec_word_at(const state_codec *codec, uint32_t address)
{
    const uint32_t count = layout_word_count(&codec->words);
    for (uint32_t word = 0; word < count; word++) {
        const uint32_t start = codec->slots[word].address;
        if (start != 0 && address - start < codec_word_size(codec, word)) {
            return word;
        }
    }
    return NO_WORD;
}

void codec_free(state_codec *codec)
{
    layout_free(&codec->words);
    free(codec->slots);
    free(codec->runs);
    *codec = (state_codec){0};
}
