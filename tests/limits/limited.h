/* Runs podcheck under ulimit -v: by default with less than the emulator needs. */
#ifndef TESTS_LIMITS_LIMITED_H
#define TESTS_LIMITS_LIMITED_H

#include "emu/base/memory.h"
#include "tests/support/harness.h"
#include "tests/support/scratch.h"

#include <string.h>
#include <unistd.h>

#define FIXTURE(name) ("tests/compatibility/version-1/" name)

#ifdef __has_feature
#if __has_feature(address_sanitizer)
#define __SANITIZE_ADDRESS__ 1 /* NOLINT: gcc's name for it */
#endif
#endif

/* The sanitizers reserve terabytes. */
#ifdef __SANITIZE_ADDRESS__
#define LIMITED "exec \"$@\""
#else
#define LIMITED "ulimit -v $0 && exec \"$@\""
#endif

#define run_limited(kilobytes, ...) \
    run_program("bash", "-c", LIMITED, #kilobytes, built_path("podcheck"), __VA_ARGS__)
#define assert_refused(message, ...) check_refused(run_limited(1000000, __VA_ARGS__), message)

static inline void check_refused(run_result result, const char *message)
{
    assert_status(result, 2);
    assert_contains(result.err, message);
    assert_ptr_equal(strstr(result.err, "podcheck: "), result.err);
    assert_lacks(result.err + 1, "\npodcheck: ");
}

/* Writes the bytes, and a hole after them up to `whole_size`. */
static inline const char *with_hole(const char *name, const void *bytes, size_t size,
                                    uint64_t whole_size)
{
    const char *path = scratch_write(name, bytes, size);
    assert_int_equal(truncate(path, (off_t)whole_size), 0);
    return path;
}

#endif
