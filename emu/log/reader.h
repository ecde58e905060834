/* Reads the log of an instrumented copy, as a stream. */
#ifndef EMU_LOG_READER_H
#define EMU_LOG_READER_H

#include "emu/base/memory.h"
#include "emu/log/format.h"
#include "emu/snapshot/snapshot.h"

#include <stdio.h>

typedef struct {
    uint32_t address; /* of an argument, its value */
    uint32_t size;    /* of an argument, perhaps LOG_UNREADABLE */
    const uint8_t *bytes;
} log_block;

/* An entry, a return, or a call of a stub. Valid until the next is read. */
typedef struct {
    log_kind kind;
    uint32_t hook;
    uint32_t depth; /* how many logged calls it is inside; below LOG_MAX_DEPTH */
    uint32_t control_word;
    uint32_t eax;
    uint32_t argument_count;
    log_block arguments[LOG_MAX_ARGUMENTS];
    log_block *blocks;
    size_t block_count;
} log_event;

typedef struct {
    char image_sha256[LOG_SHA256_BYTES + 1];
    char processor[LOG_PROCESSOR_BYTES + 1]; /* printable */
    uint32_t fingerprint;
    problem fault; /* why the log ended early; empty if it did not */

    /* Private. */
    const char *path;
    FILE *file;
    uint64_t offset; /* of the record in hand */
    uint64_t next_offset;
    uint32_t kind; /* of that record; 0 if there is none */
    bool delivered;
    buffer payload;
    log_event event;
} log_reader;

/* Reads the header. Close it also after a failure. The path must outlive it. */
bool log_open(log_reader *log, const char *path, problem *why);
void log_close(log_reader *log);

/* Comes next. The caller frees the snapshot, also after a failure. */
bool log_read_snapshot(log_reader *log, snapshot *memory, problem *why);

/* NULL at the end, or at the first record that is not whole and sound: see `fault`. */
const log_event *log_next(log_reader *log);

#endif
