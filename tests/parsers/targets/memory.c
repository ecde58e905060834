/* The three files that hold a program's memory: a snapshot, a minidump and a log. */
#include "emu/base/bytes.h"
#include "emu/log/reader.h"
#include "emu/snapshot/minidump.h"
#include "tests/parsers/targets/target.h"
#include "tests/support/minidump_builder.h"
#include "tests/support/testing.h"

#include <stdlib.h>
#include <zlib.h>

static void use_and_free(snapshot *memory)
{
    for (size_t i = 0; i < memory->region_count; i++) {
        const snapshot_region *region = &memory->regions[i];
        uint8_t word[4];
        snapshot_copy(memory, region->address + region->size - 2, sizeof word, word);
    }
    snapshot_free(memory);
}

static void seed_minidump(void)
{
    for (int with_info = 0; with_info < 2; with_info++) {
        buffer file = minidump_build(0x400000, with_info, true);
        add_seed(&file);
    }
}

static bool parse_memory(span input)
{
    problem why;
    snapshot memory;
    if (!snapshot_parse(input.bytes, input.size, &memory, &why)) {
        return false;
    }
    use_and_free(&memory);
    return true;
}

static void seed_snapshot(void)
{
    problem why;
    snapshot memory;
    buffer dump = minidump_build(0x400000, true, true);
    buffer file = {0};
    assert_ok(minidump_parse(dump.bytes, dump.size, &memory, &why), why);
    snapshot_encode(&memory, &file);
    add_seed(&file);
    snapshot_free(&memory);
    buffer_free(&dump);
}

/* With its checksum put right. */
static bool parse_snapshot(span input)
{
    uint8_t *bytes = duplicate(input.bytes, input.size);
    if (input.size >= 4) {
        store_u32(bytes + input.size - 4, (uint32_t)crc32_z(0, bytes, input.size - 4));
    }
    const bool accepted = parse_memory((span){bytes, input.size});
    free(bytes);
    return accepted;
}

/* A piece is a record's kind and its payload. */
static buffer frame_log(span input)
{
    buffer file = {0};
    buffer_add(&file, LOG_MAGIC, LOG_MAGIC_BYTES);
    buffer_add_u32(&file, LOG_VERSION);
    for (span piece; next_piece(&input, &piece);) {
        const size_t start = file.size;
        buffer_add_u32(&file, next_number(&piece));
        buffer_add_u32(&file, (uint32_t)piece.size);
        buffer_add(&file, piece.bytes, piece.size);
        buffer_add_u32(&file, (uint32_t)crc32_z(0, file.bytes + start, file.size - start));
    }
    return file;
}

static void seed_log(void)
{
    /* Two arguments, of which one could not be read, and then one block. */
    static const uint32_t event[] = {1, 0, 0x27F, 0, 2, 0x1000, 4, 7, 9, LOG_UNREADABLE, 8, 4, 5};
    buffer seed = {0};
    start_piece(&seed);
    buffer_add_u32(&seed, LOG_HEADER);
    buffer_extend(&seed, LOG_SHA256_BYTES + 4 + LOG_PROCESSOR_BYTES);
    start_piece(&seed);
    buffer_add_u32(&seed, LOG_MEMORY);
    store_u32(buffer_extend(&seed, 4 + SNAPSHOT_PAGE), 0x400000);
    for (uint32_t kind = LOG_ENTRY; kind <= LOG_STUB; kind++) {
        start_piece(&seed);
        buffer_add_u32(&seed, kind);
        buffer_add(&seed, event, sizeof event);
    }
    buffer file = frame_log((span){seed.bytes, seed.size});
    add_seed(&file);
    add_seed(&seed);
}

static void touch_blocks(const log_block *blocks, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        touch(blocks[i].bytes, blocks[i].size == LOG_UNREADABLE ? 0 : blocks[i].size);
    }
}

static bool parse_log(span input)
{
    problem why;
    log_reader log;
    snapshot memory = {0};
    buffer file = frame_log(input);
    const span stored = has_pieces(input) ? (span){file.bytes, file.size} : input;
    const bool accepted = log_open(&log, as_file(stored.bytes, stored.size), &why) &&
                          log_read_snapshot(&log, &memory, &why);
    for (const log_event *event = accepted ? log_next(&log) : NULL; event; event = log_next(&log)) {
        touch_blocks(event->arguments, event->argument_count);
        touch_blocks(event->blocks, event->block_count);
    }
    use_and_free(&memory);
    log_close(&log);
    buffer_free(&file);
    return accepted;
}

const target snapshot_target = {"snapshot", seed_snapshot, parse_snapshot};
const target minidump_target = {"minidump", seed_minidump, parse_memory};
const target log_target = {"log", seed_log, parse_log};
