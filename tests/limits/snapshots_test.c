/* A snapshot or a minidump is judged by its lists, without room to read the whole file. */
#include "emu/base/bytes.h"
#include "tests/limits/limited.h"

#define GIB (UINT64_C(1) << 30)

enum {
    PAGE = 4096,
    LIST_AT = 44,
};

static void add_u64(buffer *to, uint64_t value)
{
    buffer_add_u32(to, (uint32_t)value);
    buffer_add_u32(to, (uint32_t)(value >> 32));
}

/* Its ranges are `stride` apart, and their memory is a hole. */
static const char *minidump(uint32_t count, uint64_t size, uint64_t stride)
{
    const uint32_t list_bytes = 16 + 16 * count;
    const uint32_t head[] = {0x504D444D, 0xA793, 1, 32, 0, 0, 2, 0, 9, list_bytes, LIST_AT};
    buffer file = {0};
    for (size_t i = 0; i < COUNT_OF(head); i++) {
        buffer_add_u32(&file, head[i]);
    }
    add_u64(&file, count);
    add_u64(&file, LIST_AT + list_bytes);
    for (uint32_t i = 0; i < count; i++) {
        add_u64(&file, 0x10000 + i * stride);
        add_u64(&file, size);
    }
    const char *path = with_hole("a.dmp", file.bytes, file.size, file.size + count * size);
    buffer_free(&file);
    return path;
}

static void a_large_minidump_is_refused_by_its_lists(void **unused)
{
    (void)unused;
    assert_refused("limit of 2,147,483,648", "snapshot", "info", minidump(1, 2 * GIB + PAGE, 0));
    assert_refused("limit of 8,192", "snapshot", "info", minidump(8193, 1 << 17, 1 << 18));
    assert_refused("limit is 262,144", "snapshot", "info", minidump(262145, PAGE, 1 << 13));
    const uint8_t streams[] = {'M', 'D', 'M', 'P', 0, 0, 0, 0, 0, 0, 0, 8, 32};
    assert_refused("in its directory", "snapshot", "info",
                   with_hole("a.dmp", streams, sizeof streams, 2 * GIB));
}

static void only_what_is_kept_of_a_minidump_is_read(void **unused)
{
    (void)unused;
    const run_result result =
        run_limited(1000000, "snapshot", "info", minidump(2048, 1 << 20, 4 * GIB));
    assert_status(result, 0);
    assert_contains(result.out, "1,048,576 bytes");
}

static void a_large_snapshot_is_refused_by_its_table(void **unused)
{
    (void)unused;
    size_t size = 0;
    uint8_t *bytes = (uint8_t *)contents_of(FIXTURE("memory.podsnap"), &size);
    assert_refused("does not fit", "snapshot", "info",
                   with_hole("a.podsnap", bytes, size, 2 * GIB));
    assert_refused("neither", "snapshot", "info", with_hole("a.podsnap", "text", 4, 2 * GIB));
    store_u32(bytes + 144 + 4, 2 * GIB + PAGE); /* the first region's size */
    assert_refused("limit of 2,147,483,648", "snapshot", "info",
                   with_hole("a.podsnap", bytes, size, 2 * GIB));
    store_u32(bytes + 12, 8193);
    assert_refused("limit of 8,192", "snapshot", "info",
                   with_hole("a.podsnap", bytes, size, 2 * GIB));
}

static void a_pipe_is_read_whole(void **unused)
{
    (void)unused;
    const run_result result = run_program("bash", "-c", "\"$0\" snapshot info <(cat \"$1\")",
                                          built_path("podcheck"), minidump(2, PAGE, 1 << 13));
    assert_status(result, 0);
    assert_contains(result.out, "8,192 bytes");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_large_minidump_is_refused_by_its_lists),
        cmocka_unit_test(only_what_is_kept_of_a_minidump_is_read),
        cmocka_unit_test(a_large_snapshot_is_refused_by_its_table),
        cmocka_unit_test(a_pipe_is_read_whole),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
