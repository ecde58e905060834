/* The books of the guest's heap, kept on the host where the guest cannot damage them. */
#ifndef EMU_MACHINE_HEAP_H
#define EMU_MACHINE_HEAP_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    HEAP_SIZE_CLASSES = 256
};

typedef struct {
    uint32_t address;
    uint32_t size; /* as asked for */
    uint32_t next_free;
    bool in_use;
} heap_block;

/* A freed block serves the next request of its size class; blocks are never split or joined. */
typedef struct {
    uint32_t base;
    uint32_t size;
    uint32_t used;
    heap_block *blocks; /* in order of address */
    size_t block_count;
    uint32_t first_free[HEAP_SIZE_CLASSES]; /* 0, or 1 + an index of `blocks` */
} guest_heap;

uint32_t heap_allocate(guest_heap *heap, uint32_t size, uint32_t alignment); /* 0 if it is full */
heap_block *heap_find(const guest_heap *heap, uint32_t address);             /* in use, or NULL */
void heap_release(guest_heap *heap, heap_block *block);

#endif
