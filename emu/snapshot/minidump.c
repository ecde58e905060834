/* The layouts are those of minidumpapiset.h. */
#include "emu/snapshot/minidump.h"

#include "emu/base/bytes.h"
#include "emu/base/number.h"

#include <stdlib.h>
#include <string.h>

#define SPACE_BYTES (UINT64_C(1) << 32)
#define SIGN_EXTENDED UINT64_C(0xFFFFFFFF80000000)

enum {
    HEADER_BYTES = 32,
    HEADER_STREAM_COUNT = 8,
    HEADER_DIRECTORY = 12,
    DIRECTORY_ENTRY_BYTES = 12,

    STREAM_MODULES = 4,
    FIRST_MODULE_AT = 4,
    STREAM_MEMORY64 = 9,
    STREAM_MEMORY_INFO = 16,
    LIST_HEADER_BYTES = 16, /* of the last two */
    RANGE_BYTES = 16,
    MAX_LIST_ENTRIES = 1 << 18,

    INFO_BYTES = 48,
    INFO_SIZE = 24,
    INFO_STATE = 32,
    INFO_PROTECT = 36,
    STATE_COMMITTED = 0x1000,
    PROTECT_WRITABLE = 0x04 | 0x08 | 0x40 | 0x80, /* plain or copy-on-write, executable or not */
};

typedef struct {
    const uint8_t *bytes; /* NULL for a stream that the dump lacks */
    uint64_t size;
} span;

typedef struct {
    uint64_t address;
    uint64_t size;
    const uint8_t *bytes;
} range;

typedef struct {
    range *items;
    size_t count;
} range_list;

bool is_minidump(const uint8_t *bytes, size_t size)
{
    return size >= 4 && memcmp(bytes, "MDMP", 4) == 0;
}

static bool holds(span whole, uint64_t offset, uint64_t size)
{
    return offset <= whole.size && size <= whole.size - offset;
}

static bool refuse_damage(const char *part, problem *why)
{
    return fail(why, "the minidump is damaged or cut short in its %s", part);
}

static bool find_stream(span file, uint32_t type, span *stream, problem *why)
{
    *stream = (span){0};
    if (file.size < HEADER_BYTES) {
        return refuse_damage("header", why);
    }
    const uint64_t count = load_u32(file.bytes + HEADER_STREAM_COUNT);
    const uint32_t directory = load_u32(file.bytes + HEADER_DIRECTORY);
    if (!holds(file, directory, count * DIRECTORY_ENTRY_BYTES)) {
        return refuse_damage("directory", why);
    }
    for (size_t i = 0; i < count && !stream->bytes; i++) {
        const uint8_t *entry = file.bytes + directory + i * DIRECTORY_ENTRY_BYTES;
        if (load_u32(entry) != type) {
            continue;
        }
        if (!holds(file, load_u32(entry + 8), load_u32(entry + 4))) {
            return refuse_damage("streams", why);
        }
        *stream = (span){file.bytes + load_u32(entry + 8), load_u32(entry + 4)};
    }
    return true;
}

/* A 32-bit tool extends the sign of an address above 2 GiB. */
static uint64_t load_address(const uint8_t *at)
{
    const uint64_t address = load_u64(at);
    return address >= SIGN_EXTENDED ? (uint32_t)address : address;
}

/* The first module is the program. */
static bool check_32_bit(span modules, problem *why)
{
    if (modules.size >= FIRST_MODULE_AT + 8 && load_u32(modules.bytes) > 0 &&
        load_address(modules.bytes + FIRST_MODULE_AT) >= SPACE_BYTES) {
        return fail(why, "this is a dump of a 64-bit program. Dump the game's own process");
    }
    return true;
}

static void add_low_part(range_list *list, range added)
{
    if (added.address < SPACE_BYTES && added.size > 0) {
        const uint64_t room = SPACE_BYTES - added.address;
        added.size = added.size < room ? added.size : room;
        *APPEND(list->items, list->count) = added;
    }
}

static int by_address(const void *a, const void *b)
{
    const uint64_t first = ((const range *)a)->address;
    const uint64_t second = ((const range *)b)->address;
    return (first > second) - (first < second);
}

static void sort_ranges(range_list *list)
{
    if (list->count > 0) {
        qsort(list->items, list->count, sizeof *list->items, by_address);
    }
}

static bool check_list(span stream, uint64_t header_size, uint64_t count, uint64_t entry_size,
                       problem *why)
{
    if (count > MAX_LIST_ENTRIES) {
        return fail(why, "the minidump lists %s ranges of memory, and the limit is %s",
                    with_commas(count).text, with_commas(MAX_LIST_ENTRIES).text);
    }
    return holds(stream, header_size, count * entry_size) || refuse_damage("list of memory", why);
}

static bool read_stored(span file, span stream, range_list *stored, problem *why)
{
    if (!stream.bytes) {
        return fail(why, "this minidump was saved without the process's memory. Save a full one: "
                         "\"Create dump file\" in Task Manager, or procdump -ma");
    }
    if (stream.size < LIST_HEADER_BYTES) {
        return refuse_damage("list of memory", why);
    }
    const uint64_t count = load_u64(stream.bytes);
    uint64_t offset = load_u64(stream.bytes + 8);
    if (!check_list(stream, LIST_HEADER_BYTES, count, RANGE_BYTES, why)) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        const uint8_t *entry = stream.bytes + LIST_HEADER_BYTES + i * RANGE_BYTES;
        const uint64_t size = load_u64(entry + 8);
        if (!holds(file, offset, size)) {
            return refuse_damage("memory", why);
        }
        add_low_part(stored, (range){load_address(entry), size, file.bytes + offset});
        offset += size;
    }
    sort_ranges(stored);
    return true;
}

static bool read_writable(span stream, range_list *writable, problem *why)
{
    if (!stream.bytes) {
        add_low_part(writable, (range){.size = SPACE_BYTES});
        return true;
    }
    if (stream.size < LIST_HEADER_BYTES || load_u32(stream.bytes + 4) < INFO_BYTES) {
        return refuse_damage("list of memory", why);
    }
    const uint32_t header_size = load_u32(stream.bytes);
    const uint32_t entry_size = load_u32(stream.bytes + 4);
    const uint64_t count = load_u64(stream.bytes + 8);
    if (!check_list(stream, header_size, count, entry_size, why)) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        const uint8_t *info = stream.bytes + header_size + i * entry_size;
        if (load_u32(info + INFO_STATE) == STATE_COMMITTED &&
            (load_u32(info + INFO_PROTECT) & PROTECT_WRITABLE)) {
            add_low_part(writable, (range){load_address(info), load_u64(info + INFO_SIZE), NULL});
        }
    }
    sort_ranges(writable);
    return true;
}

/* The whole pages that are in both lists. */
static range_list intersect(const range_list *stored, const range_list *writable)
{
    range_list both = {0};
    for (size_t s = 0, w = 0; s < stored->count && w < writable->count;) {
        const range *a = &stored->items[s];
        const range *b = &writable->items[w];
        const uint64_t a_end = a->address + a->size;
        const uint64_t b_end = b->address + b->size;
        const uint64_t first = a->address > b->address ? a->address : b->address;
        const uint64_t start = (first + SNAPSHOT_PAGE - 1) / SNAPSHOT_PAGE * SNAPSHOT_PAGE;
        const uint64_t end = (a_end < b_end ? a_end : b_end) / SNAPSHOT_PAGE * SNAPSHOT_PAGE;
        if (start < end) {
            add_low_part(&both, (range){start, end - start, a->bytes + (start - a->address)});
        }
        s += a_end <= b_end;
        w += b_end <= a_end;
    }
    return both;
}

static bool keep(const range_list *kept, snapshot *memory, problem *why)
{
    uint64_t total = 0;
    for (size_t i = 0; i < kept->count; i++) {
        total += kept->items[i].size;
    }
    if (total == 0) {
        return fail(
            why, "this minidump has no writable memory below 4 GiB. Is it of the game's process?");
    }
    bool added = snapshot_check_limits(kept->count, total, why);
    for (size_t i = 0; added && i < kept->count; i++) {
        const range *next = &kept->items[i];
        added =
            snapshot_add(memory, (uint32_t)next->address, next->bytes, (uint32_t)next->size, why);
    }
    return added;
}

bool minidump_parse(const uint8_t *bytes, size_t size, snapshot *memory, problem *why)
{
    *memory = (snapshot){.origin = "minidump"};
    const span file = {bytes, size};
    span stream;
    range_list stored = {0};
    range_list writable = {0};
    bool parsed = find_stream(file, STREAM_MODULES, &stream, why) && check_32_bit(stream, why) &&
                  find_stream(file, STREAM_MEMORY64, &stream, why) &&
                  read_stored(file, stream, &stored, why) &&
                  find_stream(file, STREAM_MEMORY_INFO, &stream, why) &&
                  read_writable(stream, &writable, why);
    const range_list kept = intersect(&stored, &writable);
    parsed = parsed && keep(&kept, memory, why);
    free(kept.items);
    free(writable.items);
    free(stored.items);
    if (!parsed) {
        snapshot_free(memory);
    }
    return parsed;
}
