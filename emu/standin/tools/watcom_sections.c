/* watcom_sections LINKED OUTPUT: a build tool, for the host. It gives the linked stand-in the
 * section table that Watcom's linker writes. Nothing moves, so the linker's map stays true. */
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

enum {
    LARGEST_IMAGE = 1 << 20,
    PAGE_SIZE = 4096,
};

/* Places in the DOS header, the PE header and a section's header. */
enum {
    DOS_PE_HEADER = 0x3C
};
enum {
    PE_SECTION_COUNT = 6,
    PE_OPTIONAL_SIZE = 20,
    PE_OPTIONAL_HEADER = 24,
    PE_LINKER_VERSION = 26,
    PE_UNINITIALISED_SIZE = 36,
    PE_FILE_ALIGNMENT = 60,
    PE_HEADERS_SIZE = 84,
    PE_LEAST_SIZE = 88,
};
enum {
    SECTION_NAME_SIZE = 8,
    SECTION_VIRTUAL_SIZE = 8,
    SECTION_ADDRESS = 12,
    SECTION_RAW_SIZE = 16,
    SECTION_FILE_POINTER = 20,
    SECTION_FLAGS = 36,
    SECTION_SIZE = 40,
};

typedef struct {
    char linked_name[SECTION_NAME_SIZE], name[SECTION_NAME_SIZE];
    uint32_t flags;
} Section;

enum {
    CODE,
    IMPORTS,
    DATA,
    BSS,
    RELOCATIONS,
    SECTION_COUNT
};

static const Section sections[SECTION_COUNT] = {
    [CODE] = {".text", "AUTO", 0x60000020},           /* code: read, execute */
    [IMPORTS] = {".rdata", ".idata", 0xC0000040},     /* data: read, write */
    [DATA] = {".data", "DGROUP", 0xC0000040},         /* the same */
    [BSS] = {".data", ".bss", 0xC0000080},            /* uninitialised: read, write */
    [RELOCATIONS] = {".reloc", ".reloc", 0x42000040}, /* data: read, discard */
};

static uint32_t get16(const uint8_t *at)
{
    return at[0] | (uint32_t)at[1] << 8;
}

static uint32_t get32(const uint8_t *at)
{
    return get16(at) | get16(at + 2) << 16;
}

static void put32(uint8_t *at, uint32_t value)
{
    for (int i = 0; i < 4; i++) {
        at[i] = (uint8_t)(value >> (8 * i));
    }
}

static uint32_t round_up(uint32_t size, uint32_t power_of_two)
{
    return (size + power_of_two - 1) & ~(power_of_two - 1);
}

/* The linker puts uninitialised data at the end of .data. Its pages become a section of their own,
 * with a raw size but no place in the file. Gives that size, or 0 if there are no such pages. */
static uint32_t split_off_bss(uint8_t *table, uint32_t file_alignment)
{
    uint8_t *data = table + DATA * SECTION_SIZE;
    uint8_t *bss = table + BSS * SECTION_SIZE;
    const uint32_t initialised = round_up(get32(data + SECTION_RAW_SIZE), PAGE_SIZE);
    const uint32_t whole = round_up(get32(data + SECTION_VIRTUAL_SIZE), file_alignment);
    if (whole <= initialised) {
        return 0;
    }
    memmove(bss, data, (SECTION_COUNT - BSS) * SECTION_SIZE);
    put32(bss + SECTION_ADDRESS, get32(data + SECTION_ADDRESS) + initialised);
    put32(bss + SECTION_RAW_SIZE, whole - initialised);
    put32(bss + SECTION_FILE_POINTER, 0);
    return whole - initialised;
}

/* Gives false if the image does not have exactly the expected sections. */
static bool rewrite_image(uint8_t *image, size_t size)
{
    const size_t pe_offset = get32(image + DOS_PE_HEADER);
    if (size < PE_LEAST_SIZE || pe_offset > size - PE_LEAST_SIZE) {
        return false;
    }
    uint8_t *pe = image + pe_offset;
    const size_t table = pe_offset + PE_OPTIONAL_HEADER + get16(pe + PE_OPTIONAL_SIZE);
    const size_t headers_size = get32(pe + PE_HEADERS_SIZE);
    if (memcmp(pe, "PE\0", 4) != 0 || get16(pe + PE_SECTION_COUNT) != SECTION_COUNT - 1 ||
        headers_size > size || table + SECTION_COUNT * SECTION_SIZE > headers_size) {
        return false;
    }
    const uint32_t bss_size = split_off_bss(image + table, get32(pe + PE_FILE_ALIGNMENT));
    put32(pe + PE_UNINITIALISED_SIZE, bss_size);
    pe[PE_SECTION_COUNT] = SECTION_COUNT;
    pe[PE_LINKER_VERSION] = 2;
    pe[PE_LINKER_VERSION + 1] = 18;

    for (size_t i = 0; i < SECTION_COUNT; i++) {
        uint8_t *header = image + table + i * SECTION_SIZE;
        if (memcmp(header, sections[i].linked_name, SECTION_NAME_SIZE) != 0) {
            return false;
        }
        memcpy(header, sections[i].name, SECTION_NAME_SIZE);
        put32(header + SECTION_VIRTUAL_SIZE, 0); /* loaders then go by the raw size */
        put32(header + SECTION_FLAGS, sections[i].flags);
    }
    return true;
}

/* Gives 0 if the file cannot be read whole. */
static size_t read_image(const char *path, uint8_t *image)
{
    FILE *file = fopen(path, "rb");
    if (!file) {
        return 0;
    }
    const size_t size = fread(image, 1, LARGEST_IMAGE, file);
    const bool whole = feof(file);
    fclose(file);
    return whole ? size : 0;
}

static bool write_image(const char *path, const uint8_t *image, size_t size)
{
    FILE *file = fopen(path, "wb");
    if (!file) {
        return false;
    }
    const bool written = fwrite(image, 1, size, file) == size;
    return fclose(file) == 0 && written;
}

static int fail(const char *subject, const char *cause)
{
    fprintf(stderr, "watcom_sections: %s: %s\n", subject, cause);
    return 2;
}

int main(int argc, char **argv)
{
    static uint8_t image[LARGEST_IMAGE];
    if (argc != 3) {
        return fail("usage", "watcom_sections LINKED OUTPUT");
    }
    const size_t size = read_image(argv[1], image);
    if (size == 0) {
        return fail(argv[1], "cannot be read, is empty, or is 1 MiB or more");
    }
    if (!rewrite_image(image, size)) {
        return fail(argv[1], "expected a PE file of .text, .rdata, .data and .reloc");
    }
    return write_image(argv[2], image, size) ? 0 : fail(argv[2], "cannot be written");
}
