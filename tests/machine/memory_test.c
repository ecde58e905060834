/* Regions, the heap, the argument area and the built-in routines. */
#include "emu/base/bytes.h"
#include "emu/base/random.h"
#include "emu/machine/builtins.h"
#include "tests/support/test_machine.h"

#include <string.h>

static void a_region_maps_anywhere_that_is_free(void **state)
{
    (void)state;
    test_machine *bench = test_machine_open("FF 00 8B 00 C3", NULL, 0); /* return ++*eax */
    machine *guest = bench->guest;
    static const uint32_t places[] = {0x10000, 0x7FFDE000, 0xBFF70000};
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        assert_false(test_machine_try(bench, CALL_WATCOM, &places[i], 1));
        assert_true(machine_map(guest, "snapshot", places[i], 0x1000, ACCESS_WRITE, &bench->why));
        store_u32(machine_memory(guest, places[i], 4), 6);
        assert_int_equal(test_machine_run(bench, places[i], 0, 0, 0), 7);
        assert_null(machine_memory(guest, places[i] + 0xFFD, 4));
    }
    assert_false(machine_map(guest, "x", 0x3FF000, 0x2000, ACCESS_READ, &bench->why));
    assert_contains(bench->why.text, "overlap headers");
    assert_false(machine_map(guest, "x", 0x20010, 0x1000, ACCESS_READ, &bench->why));
    assert_false(machine_map(guest, "x", 0xFFFFF000, 0x2000, ACCESS_READ, &bench->why));
    assert_null(machine_memory_for(guest, BUILT_CODE, 4, ACCESS_WRITE));
    assert_string_equal(machine_region_at(guest, BUILT_BSS)->name, ".bss");
    test_machine_close(bench);
}

static void heap_blocks_are_zeroed_and_never_overlap(void **state)
{
    (void)state;
    test_machine *bench = test_machine_open("C3", NULL, 0);
    uint32_t blocks[64] = {0};
    rng source = {1};
    for (int round = 0; round < 5000; round++) {
        const uint8_t owner = (uint8_t)rng_below(&source, COUNT_OF(blocks));
        uint32_t size = 0;
        if (machine_block_size(bench->guest, blocks[owner], &size)) {
            const uint8_t *bytes = machine_memory(bench->guest, blocks[owner], size);
            assert_true(bytes[0] == owner && memcmp(bytes, bytes + 1, size - 1) == 0);
            assert_true(machine_release(bench->guest, blocks[owner]));
            assert_false(machine_release(bench->guest, blocks[owner]));
        }
        size = 1 + rng_below(&source, 5000);
        blocks[owner] = machine_allocate(bench->guest, size, 16);
        uint8_t *bytes = machine_memory(bench->guest, blocks[owner], size);
        assert_true(bytes[0] == 0 && memcmp(bytes, bytes + 1, size - 1) == 0);
        memset(bytes, owner, size);
    }
    assert_in_range(machine_region_at(bench->guest, blocks[0])->used, 1, 1 << 20);
    assert_int_equal(machine_allocate(bench->guest, UINT32_MAX, 16), 0);
    test_machine_close(bench);
}

static void the_argument_area_fills_and_clears(void **state)
{
    (void)state;
    test_machine *bench = test_machine_open("C3", NULL, 0);
    const uint32_t first = machine_add_buffer(bench->guest, "abc", 3);
    assert_string_equal(machine_memory(bench->guest, first, 4), "abc");
    assert_int_equal(machine_add_buffer(bench->guest, NULL, MACHINE_ARGUMENT_BYTES), 0);
    machine_clear_buffers(bench->guest);
    assert_int_equal(machine_add_buffer(bench->guest, NULL, MACHINE_ARGUMENT_BYTES), first);
    assert_int_equal(*machine_memory(bench->guest, first, 1), 0);
    test_machine_close(bench);
}

static test_machine *open_with_builtins(void)
{
    size_t count = 0;
    const builtin *list = builtin_list(&count);
    built_import imports[16] = {0};
    for (size_t i = 0; i < count; i++) {
        imports[i] = (built_import){.library = "any.dll", .name = list[i].name};
    }
    test_machine *bench = test_machine_open("C3", imports, count);
    builtin_serve_imports(bench->guest);
    return bench;
}

static uint32_t use(test_machine *bench, const char *name, uint32_t a, uint32_t b, uint32_t c)
{
    size_t count = 0;
    const builtin *routine = builtin_find(name);
    const uint32_t slot = BUILT_SLOTS + 8 * (uint32_t)(routine - builtin_list(&count));
    const machine_call_def call = {load_u32(machine_memory(bench->guest, slot, 4)),
                                   routine->convention, (uint32_t[]){a, b, c, 0},
                                   routine->argument_count};
    machine_call(bench->guest, &call, &bench->result, &bench->why);
    return bench->result.eax;
}

static void builtins_do_what_their_names_say(void **state)
{
    (void)state;
    test_machine *bench = open_with_builtins();
    const uint32_t block = use(bench, "calloc", 2, 4, 0);
    assert_int_equal(use(bench, "memset", block, 'a', 2), block);
    use(bench, "memmove", block + 1, block, 2);
    use(bench, "memcpy", block + 3, BUILT_BASE, 2);
    const uint32_t moved = use(bench, "realloc", block, 1000, 0);
    assert_string_equal(machine_memory(bench->guest, moved, 8), "aaaMZ");
    assert_int_equal(use(bench, "malloc", 8, 0, 0), block);
    assert_int_equal(use(bench, "calloc", 0x10000, 0x10001, 0), 0);

    const uint32_t heap = use(bench, "GetProcessHeap", 0, 0, 0);
    assert_int_equal(use(bench, "HeapFree", heap, 0, use(bench, "HeapAlloc", heap, 0, 40)), 1);
    assert_int_equal(bench->result.popped, 12);
    const uint32_t pages = use(bench, "VirtualAlloc", 0, 5000, 0x2000);
    assert_true(pages != 0 && pages % MACHINE_PAGE == 0);
    assert_int_equal(use(bench, "VirtualAlloc", pages, 4096, 0x1000), pages);
    test_machine_close(bench);
}

static void builtins_refuse_bad_pointers(void **state)
{
    (void)state;
    test_machine *bench = open_with_builtins();
    use(bench, "memset", BUILT_CODE, 0, 4);
    assert_contains(bench->why.text, "cannot write 4 bytes from 0x401000");
    use(bench, "memcpy", BUILT_DATA, BUILT_DATA, UINT32_MAX);
    assert_contains(bench->why.text, "cannot read");
    use(bench, "free", BUILT_DATA, 0, 0);
    assert_contains(bench->why.text, "not a block of the heap");
    use(bench, "free", 0, 0, 0);
    assert_int_equal(bench->result.fault.kind, FAULT_NONE);
    test_machine_close(bench);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_region_maps_anywhere_that_is_free),
        cmocka_unit_test(heap_blocks_are_zeroed_and_never_overlap),
        cmocka_unit_test(the_argument_area_fills_and_clears),
        cmocka_unit_test(builtins_do_what_their_names_say),
        cmocka_unit_test(builtins_refuse_bad_pointers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
