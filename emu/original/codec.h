/* Moves named words in and out of guest memory. Every address is worked out once, at step 0. */
#ifndef EMU_ORIGINAL_CODEC_H
#define EMU_ORIGINAL_CODEC_H

#include "emu/original/placement.h"
#include "emu/original/stubs.h"

typedef enum {
    SLOT_32,
    SLOT_I8,
    SLOT_U8,
    SLOT_I16,
    SLOT_U16,
    SLOT_POINTER
} slot_kind;

typedef struct {
    uint8_t *host;
    slot_kind kind;
    uint32_t address;    /* 0 for a word that the harness holds */
    instance_list table; /* of a pointer */
    uint32_t line;       /* of its field in the profile */
} word_slot;

/* Whole words that lie side by side in memory as they do in the state, or else one other word. */
typedef struct {
    const uint8_t *host; /* NULL for the other kind */
    uint32_t first;
    uint32_t count;
} word_run;

typedef struct {
    layout words;
    word_slot *slots; /* one for each word */

    /* Reading goes by runs, because the calls check does so much of it. */
    word_run *runs;
    uint32_t first_run[1 + LAYOUT_MAX_CARS + 1]; /* of the globals, of each car, and the end */
} state_codec;

/* With `partial`, a field that cannot be reached is left out if it is global. */
bool codec_bind(state_codec *codec, const placement *placed, const machine *guest, stub_set *stubs,
                bool partial, problem *why);
void codec_find_runs(state_codec *codec); /* once the slots are bound */
void codec_free(state_codec *codec);

void codec_read(const state_codec *codec, state_scope scope, uint32_t *words);
void codec_write(const state_codec *codec, state_scope scope, const uint32_t *words);
void codec_write_word(const state_codec *codec, uint32_t word, uint32_t value);

uint32_t codec_word_size(const state_codec *codec, uint32_t word); /* in bytes */

/* The first word that covers this byte, or NO_WORD. */
uint32_t codec_word_at(const state_codec *codec, uint32_t address);

#endif
