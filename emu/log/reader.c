#include "emu/log/reader.h"

#include "emu/base/bytes.h"
#include "emu/base/number.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

typedef struct {
    const uint8_t *at;
    size_t left;
    bool overrun;
} payload_cursor;

static const uint8_t *take(payload_cursor *from, size_t size)
{
    from->overrun |= size > from->left;
    if (from->overrun) {
        return NULL;
    }
    from->at += size;
    from->left -= size;
    return from->at - size;
}

static uint32_t take_word(payload_cursor *from)
{
    const uint8_t *word = take(from, 4);
    return word ? load_u32(word) : 0;
}

static log_block take_block(payload_cursor *from, bool may_be_unreadable)
{
    log_block block = {.address = take_word(from)};
    block.size = take_word(from);
    if (!may_be_unreadable || block.size != LOG_UNREADABLE) {
        block.bytes = take(from, block.size);
    }
    return block;
}

static bool end_early(log_reader *log, const char *cause)
{
    log->kind = 0;
    return fail(&log->fault, "the log %s at byte %s", ferror(log->file) ? "cannot be read" : cause,
                with_commas(log->offset).text);
}

static bool pass_limit(log_reader *log, int limit, const char *unit)
{
    char cause[80];
    snprintf(cause, sizeof cause, "is damaged, or passes the limit of %d %s,", limit, unit);
    return end_early(log, cause);
}

static bool read_record(log_reader *log)
{
    uint8_t head[8];
    log->kind = 0;
    log->offset = log->next_offset;
    const size_t got = fread(head, 1, sizeof head, log->file);
    if (got < sizeof head) {
        return (got > 0 || ferror(log->file)) && end_early(log, "is cut short");
    }
    const uint32_t size = load_u32(head + 4);
    if (size > LOG_MAX_PAYLOAD) {
        return pass_limit(log, LOG_MAX_PAYLOAD >> 20, "MiB in a record");
    }
    log->payload.size = 0;
    uint8_t *bytes = buffer_extend(&log->payload, size);
    uint8_t checksum[4];
    if (fread(bytes, 1, size, log->file) < size ||
        fread(checksum, sizeof checksum, 1, log->file) < 1) {
        return end_early(log, "is cut short");
    }
    if (crc32(crc32(0, head, sizeof head), bytes, size) != load_u32(checksum) ||
        load_u32(head) == 0) {
        return end_early(log, "is damaged");
    }
    log->next_offset += sizeof head + size + sizeof checksum;
    log->kind = load_u32(head);
    return true;
}

static void copy_printable(char *to, const uint8_t *from, size_t size)
{
    size_t length = 0;
    for (size_t i = 0; i < size && from[i] != 0; i++) {
        if (from[i] <= '~' && (from[i] > ' ' || (from[i] == ' ' && length > 0))) {
            to[length++] = (char)from[i];
        }
    }
    while (length > 0 && to[length - 1] == ' ') {
        length--;
    }
    to[length] = '\0';
}

static bool read_header(log_reader *log, problem *why)
{
    uint8_t start[LOG_MAGIC_BYTES + 4];
    if (fread(start, 1, sizeof start, log->file) < sizeof start ||
        memcmp(start, LOG_MAGIC, LOG_MAGIC_BYTES) != 0) {
        return fail(why, "%s",
                    ferror(log->file) ? strerror(errno) : "not the log of an instrumented copy");
    }
    const uint32_t version = load_u32(start + LOG_MAGIC_BYTES);
    if (version > LOG_VERSION) {
        return fail(why,
                    "the log has format version %u, and this podcheck reads up to %d. "
                    "Use a newer podcheck",
                    version, LOG_VERSION);
    }
    log->next_offset = sizeof start;
    if (version == 0 || !read_record(log) || log->kind != LOG_HEADER ||
        log->payload.size < LOG_SHA256_BYTES + 4 + LOG_PROCESSOR_BYTES) {
        return fail(why, "its header is cut short or damaged");
    }
    const uint8_t *bytes = log->payload.bytes;
    copy_printable(log->image_sha256, bytes, LOG_SHA256_BYTES);
    log->fingerprint = load_u32(bytes + LOG_SHA256_BYTES);
    copy_printable(log->processor, bytes + LOG_SHA256_BYTES + 4, LOG_PROCESSOR_BYTES);
    return true;
}

bool log_open(log_reader *log, const char *path, problem *why)
{
    *log = (log_reader){.path = path, .file = fopen(path, "rb")};
    if (!log->file) {
        return fail(why, "%s: %s", path, strerror(errno));
    }
    return read_header(log, why) || fail_at(why, "%s", path);
}

void log_close(log_reader *log)
{
    if (log->file) {
        fclose(log->file);
    }
    buffer_free(&log->payload);
    free(log->event.blocks);
    *log = (log_reader){0};
}

bool log_read_snapshot(log_reader *log, snapshot *memory, problem *why)
{
    *memory = (snapshot){.origin = "an instrumented copy"};
    while (read_record(log) && log->kind == LOG_MEMORY && log->payload.size > 4) {
        const uint8_t *bytes = log->payload.bytes;
        if (!snapshot_add(memory, load_u32(bytes), bytes + 4, (uint32_t)log->payload.size - 4,
                          why)) {
            return fail_at(why, "%s: byte %s", log->path, with_commas(log->offset).text);
        }
    }
    return log->kind != 0 || fail(why, "%s: %s, before its first call", log->path,
                                  log->fault.text[0] ? log->fault.text : "the log ends");
}

static bool parse_event(log_reader *log)
{
    payload_cursor from = {.at = log->payload.bytes, .left = log->payload.size};
    log_event *event = &log->event;
    event->kind = (log_kind)log->kind;
    event->hook = take_word(&from);
    event->depth = take_word(&from);
    event->control_word = take_word(&from);
    event->eax = take_word(&from);
    event->argument_count = take_word(&from);
    if (log->kind < LOG_ENTRY || log->kind > LOG_STUB ||
        event->argument_count > LOG_MAX_ARGUMENTS) {
        return end_early(log, "is damaged");
    }
    if (event->depth >= LOG_MAX_DEPTH) {
        return pass_limit(log, LOG_MAX_DEPTH, "nested calls");
    }
    for (uint32_t i = 0; i < event->argument_count; i++) {
        event->arguments[i] = take_block(&from, true);
    }
    free(event->blocks);
    event->blocks = NULL;
    event->block_count = 0;
    while (from.left > 0 && !from.overrun) {
        *APPEND(event->blocks, event->block_count) = take_block(&from, false);
    }
    return !from.overrun || end_early(log, "is damaged");
}

const log_event *log_next(log_reader *log)
{
    if (log->kind == 0 || (log->delivered && !read_record(log))) {
        return NULL;
    }
    log->delivered = true;
    return parse_event(log) ? &log->event : NULL;
}
