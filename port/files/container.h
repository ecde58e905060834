/* The coded, checksummed blocks that vehicle and circuit files are stored in. */
#ifndef PODPHYS_FILES_CONTAINER_H
#define PODPHYS_FILES_CONTAINER_H

#include "podphys/files.h"

/* A file's data: decoded, and without its checksum words. */
typedef struct {
    pod_container container;
    uint8_t *bytes;
    size_t size;
} pod_contents;

/* Fails for a file of another kind. The caller frees `bytes`. */
bool pod_contents_decode(const pod_file *file, pod_file_kind kind, pod_contents *contents,
                         pod_error *error);

/* Between positions in the data and offsets in the file as stored. */
size_t pod_offset_of(const pod_contents *contents, size_t position);
size_t pod_position_of(const pod_contents *contents, size_t offset);

bool pod_key_is_chained(uint32_t key);

static inline uint32_t pod_load_word(const uint8_t *bytes)
{
    return bytes[0] | (uint32_t)bytes[1] << 8 | (uint32_t)bytes[2] << 16 | (uint32_t)bytes[3] << 24;
}

static inline pod_vec pod_load_vec(const uint8_t *bytes)
{
    return (pod_vec){(pod_fixed)pod_load_word(bytes), (pod_fixed)pod_load_word(bytes + 4),
                     (pod_fixed)pod_load_word(bytes + 8)};
}

#endif
