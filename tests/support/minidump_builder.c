#include "tests/support/minidump_builder.h"

#include <string.h>

/* What a 64-bit tool sees of a WOW64 process. Each page is filled with its number in this list. */
static const struct {
    uint64_t address;
    uint32_t protect;
} dump_pages[] = {
    {0x400000, 0x20}, {0x401000, 0x04},       {0x402000, 0x08},
    {0x403000, 0x02}, {0x7FFE00000000, 0x04}, {0xFFFFFFFF90000000, 0x40},
};

enum {
    PAGE = 0x1000,
    MODULES_AT = 32 + 3 * 12,
    MODULES_BYTES = 4 + 108,
    INFO_AT = MODULES_AT + MODULES_BYTES,
    INFO_BYTES = 16 + 6 * 48,
    RANGES_AT = INFO_AT + INFO_BYTES,
    RANGES_BYTES = 16 + 3 * 16,
    MEMORY_AT = RANGES_AT + RANGES_BYTES,
};
_Static_assert(MEMORY_AT == (int)MINIDUMP_TABLE_BYTES, "the memory follows the tables");

static void add_numbers(buffer *file, size_t width, const uint64_t *numbers, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        buffer_add_u32(file, (uint32_t)numbers[i]);
        if (width == 8) {
            buffer_add_u32(file, (uint32_t)(numbers[i] >> 32));
        }
    }
}

#define ADD(file, width, ...)                                 \
    add_numbers(file, width, (const uint64_t[]){__VA_ARGS__}, \
                COUNT_OF(((const uint64_t[]){__VA_ARGS__})))

buffer minidump_build(uint64_t program_base, bool with_info, bool with_memory)
{
    buffer file = {0};
    ADD(&file, 4, 0x504D444D, 0xA793, 3, 32, 0, 0, 2, 0);
    ADD(&file, 4, 4, MODULES_BYTES, MODULES_AT);
    ADD(&file, 4, with_info ? 16U : 0U, INFO_BYTES, INFO_AT);
    ADD(&file, 4, with_memory ? 9U : 0U, RANGES_BYTES, RANGES_AT);
    ADD(&file, 4, 1, program_base, program_base >> 32);
    (void)buffer_extend(&file, 100);
    ADD(&file, 4, 16, 48, COUNT_OF(dump_pages), 0);
    for (size_t i = 0; i < COUNT_OF(dump_pages); i++) {
        ADD(&file, 8, dump_pages[i].address, dump_pages[i].address, 0x80, PAGE);
        ADD(&file, 4, 0x1000, dump_pages[i].protect, 0x20000, 0);
    }
    ADD(&file, 8, 3, MEMORY_AT, 0x400000, 0x4000, dump_pages[4].address, PAGE,
        dump_pages[5].address, PAGE);
    for (size_t i = 0; i < COUNT_OF(dump_pages); i++) {
        memset(buffer_extend(&file, PAGE), (int)i, PAGE);
    }
    return file;
}
