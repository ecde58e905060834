/* Builds a minidump of six pages in memory. */
#ifndef TESTS_SUPPORT_MINIDUMP_BUILDER_H
#define TESTS_SUPPORT_MINIDUMP_BUILDER_H

#include "emu/base/memory.h"

enum {
    MINIDUMP_TABLE_BYTES = 548 /* all that comes before the pages */
};

/* The caller frees it. */
buffer minidump_build(uint64_t program_base, bool with_info, bool with_memory);

#endif
