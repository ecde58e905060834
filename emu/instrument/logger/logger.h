/* The logger: freestanding code that runs inside the instrumented copy, on Windows or Wine. */
#ifndef EMU_INSTRUMENT_LOGGER_LOGGER_H
#define EMU_INSTRUMENT_LOGGER_LOGGER_H

#include "emu/instrument/table.h"

#include <stdbool.h>
#include <stddef.h>

extern logger_table logger_setup;

static inline void *at_address(uint32_t address)
{
    return (void *)address; /* NOLINT(performance-no-int-to-ptr): the table holds addresses */
}

#define WINAPI __attribute__((stdcall))
#define IMPORTED(type, index) ((type *)at_address(logger_setup.imports[index]))

enum {
    PAGE_READWRITE = 4,
    PAGE_EXECUTE_READWRITE = 0x40,
    MEM_COMMIT = 0x1000,
    MEM_RESERVE = 0x2000,
};

/* writer.c. Each record reaches the system as it ends, so a crash loses at most one. After a
 * failure nothing more is written. */
bool writer_open(void);
bool writer_works(void);
bool writer_owns(uint32_t address);
void record_begin(log_kind kind);
void record_add(const void *bytes, uint32_t size);
void record_add_word(uint32_t word);
void record_end(void);

/* memory.c. What is readable is remembered until memory_forget. */
void memory_forget(void);
bool memory_readable(uint32_t address, uint32_t size);
bool memory_word(uint32_t address, uint32_t *word);
void memory_log_snapshot(void);
bool memory_has_areas(void);
void memory_add_areas(void);

#endif
