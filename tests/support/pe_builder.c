#include "tests/support/pe_builder.h"

#include "emu/base/bytes.h"

#include <assert.h>
#include <string.h>

enum {
    PAGE = 0x1000,
    HEADER_BYTES = 0x200,
    MOST_ITEMS = 16,
    TABLES_RVA = BUILT_SLOTS - BUILT_BASE
};
enum {
    OPTIONAL_HEADER = BUILT_PE_HEADER + 24,
    DIRECTORIES = OPTIONAL_HEADER + 96
};

/* Offsets in the section of tables. */
enum {
    NAME_LISTS = 0x80,
    DESCRIPTORS = 0x100,
    EXPORTS = 0x280,
    RELOCATIONS = 0x380,
    NAMES = 0x400
};
enum {
    EXPORT_ADDRESSES = EXPORTS + 40,
    EXPORT_NAMES = EXPORTS + 104,
    EXPORT_INDEXES = EXPORTS + 168
};

static uint32_t add_name(buffer *tables, const char *name)
{
    const uint32_t rva = TABLES_RVA + (uint32_t)tables->size;
    buffer_add(tables, name, strlen(name) + 1);
    return rva;
}

static void set_directory(buffer *file, size_t index, uint32_t offset, uint32_t size)
{
    store_u32(file->bytes + DIRECTORIES + 8 * index, TABLES_RVA + offset);
    store_u32(file->bytes + DIRECTORIES + 8 * index + 4, size);
}

static void add_imports(buffer *file, buffer *tables, const pe_recipe *recipe)
{
    for (size_t i = 0; i < recipe->import_count; i++) {
        const built_import *import = &recipe->imports[i];
        const uint32_t library = add_name(tables, import->library);
        buffer_extend(tables, 2); /* the hint */
        const uint32_t entry =
            import->name ? add_name(tables, import->name) - 2 : 0x80000000 | import->ordinal;
        const uint32_t slot = 8 * (uint32_t)i;
        uint8_t *descriptor = tables->bytes + DESCRIPTORS + 20 * i;
        store_u32(tables->bytes + slot, entry);
        store_u32(tables->bytes + NAME_LISTS + slot, entry);
        store_u32(descriptor, recipe->watcom ? 0 : TABLES_RVA + NAME_LISTS + slot);
        store_u32(descriptor + 12, library);
        store_u32(descriptor + 16, TABLES_RVA + slot);
    }
    set_directory(file, 1, DESCRIPTORS, 20 * ((uint32_t)recipe->import_count + 1));
}

static void add_exports(buffer *file, buffer *tables, const pe_recipe *recipe)
{
    for (size_t i = 0; i < recipe->export_count; i++) {
        const uint32_t name = add_name(tables, recipe->exports[i].name);
        store_u32(tables->bytes + EXPORT_ADDRESSES + 4 * i,
                  recipe->exports[i].address - BUILT_BASE);
        store_u32(tables->bytes + EXPORT_NAMES + 4 * i, name);
        store_u16(tables->bytes + EXPORT_INDEXES + 2 * i, (uint16_t)i);
    }
    uint8_t *header = tables->bytes + EXPORTS;
    store_u32(header + 16, 1);
    store_u32(header + 20, (uint32_t)recipe->export_count);
    store_u32(header + 24, (uint32_t)recipe->export_count);
    store_u32(header + 28, TABLES_RVA + EXPORT_ADDRESSES);
    store_u32(header + 32, TABLES_RVA + EXPORT_NAMES);
    store_u32(header + 36, TABLES_RVA + EXPORT_INDEXES);
    set_directory(file, 0, EXPORTS, RELOCATIONS - EXPORTS);
}

static void add_relocations(buffer *file, buffer *tables, const pe_recipe *recipe)
{
    if (recipe->relocation_count == 0) {
        return;
    }
    uint8_t *block = tables->bytes + RELOCATIONS;
    const uint32_t size = 8 + 2 * (uint32_t)recipe->relocation_count;
    store_u32(block, BUILT_CODE - BUILT_BASE);
    store_u32(block + 4, size);
    for (size_t i = 0; i < recipe->relocation_count; i++) {
        store_u16(block + 8 + 2 * i, (uint16_t)(0x3000 | (recipe->relocations[i] - BUILT_CODE)));
    }
    set_directory(file, 5, RELOCATIONS, size);
}

static void add_headers(buffer *file)
{
    uint8_t *bytes = buffer_extend(file, HEADER_BYTES);
    store_u16(bytes, 'M' | 'Z' << 8);
    store_u32(bytes + 0x3C, BUILT_PE_HEADER);
    store_u32(bytes + BUILT_PE_HEADER, 'P' | 'E' << 8);
    store_u16(bytes + BUILT_PE_HEADER + 4, 0x14C);
    store_u32(bytes + BUILT_PE_HEADER + 8, BUILT_TIME_STAMP);
    store_u16(bytes + BUILT_PE_HEADER + 20, BUILT_SECTION_TABLE - OPTIONAL_HEADER);
    store_u16(bytes + BUILT_PE_HEADER + 22, 0x102);
    store_u16(bytes + OPTIONAL_HEADER, 0x10B);
    store_u32(bytes + OPTIONAL_HEADER + 16, BUILT_CODE - BUILT_BASE);
    store_u32(bytes + OPTIONAL_HEADER + 28, BUILT_BASE);
    store_u32(bytes + OPTIONAL_HEADER + 32, PAGE);
    store_u32(bytes + OPTIONAL_HEADER + 36, HEADER_BYTES);
    store_u32(bytes + OPTIONAL_HEADER + 56, TABLES_RVA + PAGE);
    store_u32(bytes + OPTIONAL_HEADER + 60, HEADER_BYTES);
    store_u32(bytes + OPTIONAL_HEADER + 92, 16);
}

static void add_section(buffer *file, const char *name, uint32_t flags, const void *contents,
                        size_t size)
{
    assert(size <= PAGE);
    const uint32_t offset = (uint32_t)file->size;
    const uint32_t raw_size = ((uint32_t)size + HEADER_BYTES - 1) / HEADER_BYTES * HEADER_BYTES;
    if (size > 0) {
        memcpy(buffer_extend(file, raw_size), contents, size);
    }
    const size_t index = file->bytes[BUILT_PE_HEADER + 6]++;
    uint8_t *header = file->bytes + BUILT_SECTION_TABLE + 40 * index;
    memcpy(header, name, strlen(name) + 1);
    store_u32(header + 8, PAGE);
    store_u32(header + 12, PAGE * ((uint32_t)index + 1));
    store_u32(header + 16, raw_size);
    store_u32(header + 20, size ? offset : 0);
    store_u32(header + 36, flags);
}

static void imitate_watcom(buffer *file)
{
    for (size_t i = 0; i < 4; i++) {
        uint8_t *header = file->bytes + BUILT_SECTION_TABLE + 40 * i;
        store_u32(header + 8, 0);
        if (load_u32(header + 20) == 0) {
            store_u32(header + 16, PAGE);
        }
    }
}

buffer pe_build(const pe_recipe *recipe)
{
    assert(recipe->import_count <= MOST_ITEMS && recipe->export_count <= MOST_ITEMS &&
           recipe->relocation_count <= MOST_ITEMS);
    buffer file = {0};
    buffer tables = {0};
    add_headers(&file);
    buffer_extend(&tables, NAMES);
    add_imports(&file, &tables, recipe);
    add_exports(&file, &tables, recipe);
    add_relocations(&file, &tables, recipe);
    add_section(&file, "AUTO", 0x60000020, recipe->code, recipe->code_size);
    add_section(&file, "DGROUP", 0xC0000040, recipe->data, recipe->data_size);
    add_section(&file, ".bss", 0xC0000080, NULL, 0);
    add_section(&file, ".idata", 0xC0000040, tables.bytes, tables.size);
    if (recipe->watcom) {
        imitate_watcom(&file);
    }
    buffer_free(&tables);
    return file;
}
