#include "emu/machine/builtins.h"

#include "emu/base/memory.h"

#include <string.h>

enum {
    MOST_ARGUMENTS = 4,
    HEAP_ALIGNMENT = 16,
    PROCESS_HEAP_HANDLE = 0x00110000
};

static uint8_t *reach(machine *guest, const char *routine, uint32_t address, uint32_t size,
                      uint32_t access)
{
    uint8_t *bytes = machine_memory_for(guest, address, size, access);
    if (!bytes) {
        machine_abort(guest, "%s cannot %s %u bytes from 0x%X on, called", routine,
                      access == ACCESS_WRITE ? "write" : "read", size, address);
    }
    return bytes;
}

static uint8_t *reach_to_write(machine *guest, const char *routine, uint32_t address, uint32_t size)
{
    const machine_region *region = machine_region_at(guest, address);
    if (region && region->access & ACCESS_WRITE && region->access & ACCESS_EXECUTE) {
        machine_code_changed(guest);
    }
    uint8_t *bytes = reach(guest, routine, address, size, ACCESS_WRITE);
    if (bytes) {
        machine_note_written(guest, address, size);
    }
    return bytes;
}

static uint32_t block_size(machine *guest, uint32_t address)
{
    uint32_t size = 0;
    if (address && !machine_block_size(guest, address, &size)) {
        machine_abort(guest, "0x%X, which is not a block of the heap, is freed", address);
    }
    return size;
}

static uint32_t run_malloc(machine *guest, const uint32_t *arguments)
{
    return machine_allocate(guest, arguments[0], HEAP_ALIGNMENT);
}

static uint32_t run_calloc(machine *guest, const uint32_t *arguments)
{
    const uint64_t size = (uint64_t)arguments[0] * arguments[1];
    return size > UINT32_MAX ? 0 : machine_allocate(guest, (uint32_t)size, HEAP_ALIGNMENT);
}

static uint32_t run_free(machine *guest, const uint32_t *arguments)
{
    block_size(guest, arguments[0]);
    machine_release(guest, arguments[0]);
    return 0;
}

static uint32_t run_realloc(machine *guest, const uint32_t *arguments)
{
    const uint32_t old = arguments[0];
    const uint32_t size = arguments[1];
    if (old && size == 0) {
        return run_free(guest, arguments);
    }
    const uint32_t old_size = block_size(guest, old);
    const uint32_t moved = machine_allocate(guest, size, HEAP_ALIGNMENT);
    if (moved == 0) {
        return 0;
    }
    const uint32_t kept = size < old_size ? size : old_size;
    if (kept > 0) {
        memcpy(machine_memory(guest, moved, kept), machine_memory(guest, old, kept), kept);
    }
    machine_release(guest, old);
    return moved;
}

static uint32_t run_memmove(machine *guest, const uint32_t *arguments)
{
    const uint32_t size = arguments[2];
    if (size == 0) {
        return arguments[0];
    }
    const uint8_t *from = reach(guest, "a copy", arguments[1], size, ACCESS_READ);
    uint8_t *to = reach_to_write(guest, "a copy", arguments[0], size);
    if (from && to) {
        memmove(to, from, size);
    }
    return arguments[0];
}

static uint32_t run_memset(machine *guest, const uint32_t *arguments)
{
    const uint32_t size = arguments[2];
    uint8_t *to = size ? reach_to_write(guest, "memset", arguments[0], size) : NULL;
    if (to) {
        memset(to, (uint8_t)arguments[1], size);
    }
    return arguments[0];
}

static uint32_t run_get_process_heap(machine *guest, const uint32_t *arguments)
{
    (void)guest, (void)arguments;
    return PROCESS_HEAP_HANDLE;
}

static uint32_t run_heap_alloc(machine *guest, const uint32_t *arguments)
{
    return run_malloc(guest, &arguments[2]);
}

static uint32_t run_heap_free(machine *guest, const uint32_t *arguments)
{
    run_free(guest, &arguments[2]);
    return 1;
}

/* Reserving also commits, so a request for a given address succeeds only if it exists. */
static uint32_t run_virtual_alloc(machine *guest, const uint32_t *arguments)
{
    const uint32_t address = arguments[0];
    const uint32_t size = arguments[1];
    const uint32_t page_mask = ~(MACHINE_PAGE - 1U);
    if (size == 0 || size > page_mask) {
        return 0;
    }
    if (address) {
        return machine_memory_for(guest, address, size, ACCESS_WRITE) ? address & page_mask : 0;
    }
    return machine_allocate(guest, (size + MACHINE_PAGE - 1) & page_mask, MACHINE_PAGE);
}

static const builtin builtins[] = {
    {"malloc", CALL_CDECL, 1, run_malloc},
    {"calloc", CALL_CDECL, 2, run_calloc},
    {"realloc", CALL_CDECL, 2, run_realloc},
    {"free", CALL_CDECL, 1, run_free},
    {"memcpy", CALL_CDECL, 3, run_memmove},
    {"memmove", CALL_CDECL, 3, run_memmove},
    {"memset", CALL_CDECL, 3, run_memset},
    {"GetProcessHeap", CALL_STDCALL, 0, run_get_process_heap},
    {"HeapAlloc", CALL_STDCALL, 3, run_heap_alloc},
    {"HeapFree", CALL_STDCALL, 3, run_heap_free},
    {"VirtualAlloc", CALL_STDCALL, 4, run_virtual_alloc},
};

const builtin *builtin_list(size_t *count)
{
    *count = COUNT_OF(builtins);
    return builtins;
}

const builtin *builtin_find(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(builtins); i++) {
        if (strcmp(builtins[i].name, name) == 0) {
            return &builtins[i];
        }
    }
    return NULL;
}

static void serve(machine *guest, void *user)
{
    const builtin *routine = user;
    uint32_t arguments[MOST_ARGUMENTS] = {0};
    machine_arguments(guest, routine->convention, arguments, routine->argument_count);
    machine_serve(guest, routine->convention, routine->argument_count,
                  routine->run(guest, arguments));
}

void builtin_serve_imports(machine *guest)
{
    for (size_t i = 0; i < COUNT_OF(builtins); i++) {
        const machine_hook hook = {.entered = serve, .user = (void *)&builtins[i]};
        machine_hook_import(guest, NULL, builtins[i].name, &hook);
    }
}
