/* Builds a small PE32 file in memory: code, data, .bss, and a section for the tables. */
#ifndef TESTS_SUPPORT_PE_BUILDER_H
#define TESTS_SUPPORT_PE_BUILDER_H

#include "emu/base/memory.h"

/* Addresses in every file built. Each section has room for one page. */
enum {
    BUILT_BASE = 0x400000,
    BUILT_CODE = 0x401000,
    BUILT_DATA = 0x402000,
    BUILT_BSS = 0x403000,
    BUILT_SLOTS = 0x404000, /* import number i has the slot at BUILT_SLOTS + 8 * i */
    BUILT_TIME_STAMP = 0x12345678,
    BUILT_PE_HEADER = 0x40, /* offsets in the file */
    BUILT_SECTION_TABLE = 0x138,
};

typedef struct {
    const char *library;
    const char *name; /* or NULL, for the ordinal */
    uint16_t ordinal;
} built_import;

typedef struct {
    const char *name;
    uint32_t address;
} built_export;

/* At most 16 imports, exports and relocations. */
typedef struct {
    const void *code;
    size_t code_size;
    const void *data;
    size_t data_size;
    const built_import *imports;
    size_t import_count;
    const built_export *exports;
    size_t export_count;
    const uint32_t *relocations; /* addresses in the code */
    size_t relocation_count;
    bool watcom; /* VirtualSize 0, a .bss with a raw size, and no list of import names */
} pe_recipe;

buffer pe_build(const pe_recipe *recipe); /* the caller frees it */

#endif
