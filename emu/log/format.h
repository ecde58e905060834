/* The layout of a .podlog, which notes/recording.md gives in full. The logger includes this too. */
#ifndef EMU_LOG_FORMAT_H
#define EMU_LOG_FORMAT_H

#include <stdint.h>

#define LOG_EXTENSION ".podlog"
#define LOG_MAGIC "PODLOG\r\n"
#define LOG_UNREADABLE UINT32_MAX /* in place of a buffer's size */

enum {
    LOG_VERSION = 1,
    LOG_MAGIC_BYTES = 8,
    LOG_SHA256_BYTES = 64,
    LOG_PROCESSOR_BYTES = 48,
    LOG_MAX_PAYLOAD = 32 << 20,
    LOG_MAX_DEPTH = 256,
    LOG_MAX_ARGUMENTS = 16,
};

/* A record is its kind, its payload's size, the payload, and the CRC-32 of those three. */
typedef enum {
    LOG_HEADER = 1,
    LOG_MEMORY,
    LOG_ENTRY,
    LOG_RETURN,
    LOG_STUB,
} log_kind;

#endif
