#include "container.h"

#include "../error/error.h"

#include <stdlib.h>

enum {
    VEHICLE_OFFSETS = 1,
    OEM_CIRCUIT_OFFSETS = 4,
    CIRCUIT_OFFSETS = 10,
    SMALLEST_BLOCK = 16,
};

bool pod_key_is_chained(uint32_t key)
{
    return key == 0x5CA8 || key == 0xD13F;
}

static uint32_t stored_word(const pod_file *file, size_t offset)
{
    return pod_load_word((const uint8_t *)file->bytes + offset);
}

static uint32_t unchain(uint32_t word, uint32_t previous)
{
    const uint32_t masks[] = {previous - 0x50A4A89DU, 0x3AF70BC4U - previous,
                              (previous + 0x07091971U) * 2, (0x11E67319U - previous) * 2};
    static const uint32_t flips[] = {0xFFFFFFFF, 0, 0xFFFFFFFF, 0xFFFF};
    return word ^ masks[previous >> 16 & 3] ^ flips[previous & 3];
}

/* Whether the block's checksum holds. `data` may be NULL. */
static bool decode_block(const pod_file *file, const pod_container *container, size_t block,
                         uint8_t *data)
{
    const size_t start = block * container->block_size;
    const size_t length = container->block_size - 4;
    uint32_t previous = 0;
    uint32_t sum = 0;
    for (size_t at = 0; at < length; at += 4) {
        const uint32_t stored = stored_word(file, start + at);
        const uint32_t word =
            container->chained && block > 0 ? unchain(stored, previous) : stored ^ container->key;
        for (size_t i = 0; data && i < 4; i++) {
            data[block * length + at + i] = (uint8_t)(word >> 8 * i);
        }
        sum += word;
        previous = stored;
    }
    return sum == stored_word(file, start + length);
}

static size_t decode_good_blocks(const pod_file *file, const pod_container *container,
                                 uint8_t *data)
{
    const size_t blocks = file->size / container->block_size;
    size_t good = 0;
    while (good < blocks && decode_block(file, container, good, data)) {
        good++;
    }
    return good;
}

/* The key says which cipher to try first, and the checksums decide. */
static bool decode_blocks(const pod_file *file, pod_container *container, uint8_t *data,
                          pod_error *error)
{
    container->chained = pod_key_is_chained(container->key);
    size_t most = 0;
    for (int cipher = 0; cipher < 2; cipher++) {
        const size_t good = decode_good_blocks(file, container, data);
        if (good == file->size / container->block_size) {
            return true;
        }
        most = good > most ? good : most;
        container->chained = !container->chained;
    }
    return pod_fail(error, "container, offset 0x%zX: bad checksum in the block of %u bytes here",
                    most * container->block_size, container->block_size);
}

static bool find_block_size(const pod_file *file, pod_container *container, pod_error *error)
{
    uint32_t sum = 0;
    for (size_t end = 4; end <= file->size; end += 4) {
        const uint32_t stored = stored_word(file, end - 4);
        if (stored == sum && end >= SMALLEST_BLOCK && file->size % end == 0) {
            container->block_size = (uint32_t)end;
            return true;
        }
        sum += stored ^ container->key;
    }
    return pod_fail(error, "container, offset 0x0: bad checksum in the first block");
}

/* The size gives the key only while the file is whole. Otherwise the count of offsets does, and
 * the first offset, which points just past the header, confirms it. */
static bool explain_header(const pod_file *file, pod_error *error)
{
    static const uint32_t counts[] = {VEHICLE_OFFSETS, OEM_CIRCUIT_OFFSETS, CIRCUIT_OFFSETS};
    for (size_t i = 0; i < sizeof counts / sizeof *counts; i++) {
        const uint32_t key = stored_word(file, 4) ^ counts[i];
        const uint32_t size = stored_word(file, 0) ^ key;
        if ((stored_word(file, 8) ^ key) == 8 + 4 * counts[i]) {
            return pod_fail(error,
                            "container, offset 0x%zX: the file is %s: it has %zu bytes, "
                            "but its header says %u",
                            size > file->size ? file->size : size,
                            size > file->size ? "cut short" : "too long", file->size, size);
        }
    }
    return pod_fail(error, "header, offset 0x0: not a POD vehicle or circuit file, or its header "
                           "is damaged");
}

static bool read_header(const pod_file *file, pod_container *container, pod_error *error)
{
    if (file->size > POD_MAX_FILE_BYTES) {
        return pod_fail(error, "container, offset 0x0: the file is larger than the limit of %d MiB",
                        POD_MAX_FILE_BYTES >> 20);
    }
    if (file->size < SMALLEST_BLOCK) {
        return pod_fail(error, "container, offset 0x%zX: the file is cut short before its header",
                        file->size);
    }
    const uint32_t key = stored_word(file, 0) ^ (uint32_t)file->size;
    const uint32_t offsets = stored_word(file, 4) ^ key;
    if (file->size % 4 != 0 || (offsets != VEHICLE_OFFSETS && offsets != CIRCUIT_OFFSETS &&
                                offsets != OEM_CIRCUIT_OFFSETS)) {
        return explain_header(file, error);
    }
    container->kind = offsets == VEHICLE_OFFSETS ? POD_FILE_VEHICLE : POD_FILE_CIRCUIT;
    container->key = key;
    if (!find_block_size(file, container, error)) {
        return false;
    }
    return offsets != OEM_CIRCUIT_OFFSETS ||
           pod_fail(error, "header, offset 0x4: a circuit of the 1996 OEM edition (4 offsets, not "
                           "10), whose layout is not supported; use POD Gold's file");
}

bool pod_file_identify(const pod_file *file, pod_container *container, pod_error *error)
{
    return read_header(file, container, error) && decode_blocks(file, container, NULL, error);
}

bool pod_contents_decode(const pod_file *file, pod_file_kind kind, pod_contents *contents,
                         pod_error *error)
{
    static const char *const kinds[] = {"vehicle", "circuit"};
    pod_container *container = &contents->container;
    if (!read_header(file, container, error)) {
        return false;
    }
    if (container->kind != kind) {
        return pod_fail(error, "header, offset 0x4: this is a %s file, not a %s",
                        kinds[container->kind], kinds[kind]);
    }
    contents->size = pod_position_of(contents, file->size);
    contents->bytes = malloc(contents->size);
    if (!contents->bytes) {
        return pod_fail(error, "container, offset 0x0: out of memory");
    }
    if (!decode_blocks(file, container, contents->bytes, error)) {
        free(contents->bytes);
        return false;
    }
    return true;
}

size_t pod_offset_of(const pod_contents *contents, size_t position)
{
    return position + position / (contents->container.block_size - 4) * 4;
}

size_t pod_position_of(const pod_contents *contents, size_t offset)
{
    return offset - offset / contents->container.block_size * 4;
}
