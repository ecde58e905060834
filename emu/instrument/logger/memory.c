/* Reading the game's memory without ever touching a page that would fault. */
#include "emu/instrument/logger/logger.h"

enum {
    PAGE = 4096,
    SNAPSHOT_PIECE = 1 << 20,
    MAX_INSTANCES = 1 << 20,
    REMEMBERED_REGIONS = 8,
    READABLE = 0xEE, /* Windows's protections */
    WRITABLE = 0xCC,
    GUARDED_OR_DEVICE = 0x700,
};

typedef struct {
    uint32_t base, allocation_base, allocation_protection, size, state, protection, type;
} region;

typedef WINAPI uint32_t virtual_query(uint32_t address, region *found, uint32_t size);

static region remembered[REMEMBERED_REGIONS];
static uint32_t remembered_count;

static bool query(uint32_t address, region *found)
{
    return IMPORTED(virtual_query, IMPORT_VIRTUAL_QUERY)(address, found, sizeof *found) != 0;
}

static bool allows(const region *found, uint32_t protections)
{
    return found->state == MEM_COMMIT && (found->protection & protections) &&
           !(found->protection & GUARDED_OR_DEVICE);
}

void memory_forget(void)
{
    remembered_count = 0;
}

static uint32_t readable_from(uint32_t address)
{
    for (uint32_t i = 0; i < remembered_count && i < REMEMBERED_REGIONS; i++) {
        if (address - remembered[i].base < remembered[i].size) {
            return remembered[i].size - (address - remembered[i].base);
        }
    }
    region found;
    if (!query(address, &found) || !allows(&found, READABLE)) {
        return 0;
    }
    remembered[remembered_count++ % REMEMBERED_REGIONS] = found;
    return found.size - (address - found.base);
}

bool memory_readable(uint32_t address, uint32_t size)
{
    for (uint32_t checked = 0, run = 0; checked < size; checked += run) {
        run = readable_from(address + checked);
        if (run == 0) {
            return false;
        }
    }
    return true;
}

bool memory_word(uint32_t address, uint32_t *word)
{
    if (!memory_readable(address, sizeof *word)) {
        return false;
    }
    __builtin_memcpy(word, at_address(address), sizeof *word);
    return true;
}

static bool is_the_games(uint32_t page)
{
    return !writer_owns(page) && page - logger_setup.own_start >= logger_setup.own_size;
}

static void log_region(const region *found)
{
    for (uint32_t done = 0; done < found->size;) {
        const uint32_t start = found->base + done;
        uint32_t size = 0;
        while (size < SNAPSHOT_PIECE && done + size < found->size && is_the_games(start + size)) {
            size += PAGE;
        }
        if (size > 0 && memory_readable(start, size)) {
            record_begin(LOG_MEMORY);
            record_add_word(start);
            record_add(at_address(start), size);
            record_end();
        }
        memory_forget(); /* another thread may free memory meanwhile */
        done += size > 0 ? size : PAGE;
    }
}

void memory_log_snapshot(void)
{
    region found;
    for (uint32_t at = 0; query(at, &found) && found.base + found.size > at;
         at = found.base + found.size) {
        if (allows(&found, WRITABLE)) {
            log_region(&found);
        }
    }
}

static bool follow(const table_path *path, uint32_t origin, uint32_t *end)
{
    *end = origin + path->offsets[0];
    for (uint32_t level = 1; level <= path->depth; level++) {
        if (!memory_word(*end, end)) {
            return false;
        }
        *end += path->offsets[level];
    }
    return true;
}

typedef void area_visitor(uint32_t address, uint32_t size);

static bool locate(const table_area *area, uint32_t origin, uint32_t *start, uint32_t *count)
{
    return follow(&area->place, origin, start) && follow(&area->count, 0, count) &&
           *count >= area->least_count && *count <= MAX_INSTANCES;
}

/* Visits the areas in one instance of `parent`, but for those inside its own `visited` bytes.
 * Stops at one that cannot be reached.
 * NOLINTNEXTLINE(misc-no-recursion): a profile's records nest at most eight deep */
static bool walk(area_visitor *visit, uint32_t parent, uint32_t origin, uint32_t visited)
{
    for (uint32_t index = 0; index < logger_setup.area_count; index++) {
        const table_area *area = (const table_area *)at_address(logger_setup.areas) + index;
        uint32_t start = 0;
        uint32_t count = 0;
        if (area->parent == parent && !locate(area, origin, &start, &count)) {
            return false;
        }
        for (uint32_t i = 0; i < count; i++) {
            uint32_t address = start + i * area->stride;
            if ((area->via_pointers && !memory_word(address, &address)) || address == 0 ||
                !memory_readable(address, area->size)) {
                return false;
            }
            const bool inside = area->size <= visited && address - origin <= visited - area->size;
            if (visit && area->size > 0 && !inside) {
                visit(address, area->size);
            }
            if (!walk(visit, index, address, area->size)) {
                return false;
            }
        }
    }
    return true;
}

bool memory_has_areas(void)
{
    memory_forget();
    return walk(NULL, TABLE_NONE, 0, 0);
}

static void add_block(uint32_t address, uint32_t size)
{
    record_add_word(address);
    record_add_word(size);
    record_add(at_address(address), size);
}

void memory_add_areas(void)
{
    walk(add_block, TABLE_NONE, 0, 0);
}
