/* The races that a command line names. */
#ifndef COMPARE_CORPUS_CORPUS_H
#define COMPARE_CORPUS_CORPUS_H

#include "emu/base/problem.h"

#include <stddef.h>
#include <stdint.h>

typedef struct {
    char *name;
    char *path;
    bool is_race_file; /* and so still to be recorded */
} corpus_entry;

typedef struct {
    corpus_entry *entries;
    size_t count;
} corpus;

/* A folder gives its traces, and its race files that have no trace beside them, sub-folders
 * included and sorted by name. No paths at all give the bundled folder. */
bool corpus_collect_any_rules(char *const *paths, size_t count, corpus *races, problem *why);

/* The same for a comparison with an original, which only POD's rules have. A race under others is
 * refused if it is named, and passed over in a folder. */
bool corpus_collect(char *const *paths, size_t count, corpus *races, problem *why);

/* Keeps every Nth race from the Ith, for a text "I/N" that counts from 1. */
bool corpus_take_shard(corpus *races, const char *shard, problem *why);

/* Gives how many there were. */
size_t corpus_drop_race_files(corpus *races);

/* Drops the traces that hold single calls alone. One that can't be opened stays. */
void corpus_drop_cases(corpus *races);

void corpus_free(corpus *races);

#endif
