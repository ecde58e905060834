/* The writable memory of a running 32-bit program, at one moment. It holds that program's own
 * data, and so is its owner's to keep private. */
#ifndef EMU_SNAPSHOT_SNAPSHOT_H
#define EMU_SNAPSHOT_SNAPSHOT_H

#include "emu/base/problem.h"

#include <stddef.h>
#include <stdint.h>

#define SNAPSHOT_EXTENSION ".podsnap"

/* Whole pages. */
typedef struct {
    uint32_t address;
    uint32_t size;
    uint8_t *bytes;
} snapshot_region;

/* All zeros is an empty one. */
typedef struct {
    char origin[128];         /* "process 4242", "minidump game.dmp" */
    snapshot_region *regions; /* in order of address, without overlap */
    size_t region_count;
} snapshot;

/* Copies whole pages in. Refuses an overlap, and more than the limit. */
bool snapshot_add(snapshot *memory, uint32_t address, const uint8_t *bytes, uint32_t size,
                  problem *why);
void snapshot_free(snapshot *memory);

/* Reads a snapshot file, or a full-memory minidump. After a failure there is nothing to free. */
bool snapshot_read(const char *path, snapshot *memory, problem *why);
bool snapshot_write(const char *path, const snapshot *memory, problem *why);

/* NULL unless one region holds the whole range. */
uint8_t *snapshot_bytes(const snapshot *memory, uint32_t address, uint32_t size);

#endif
