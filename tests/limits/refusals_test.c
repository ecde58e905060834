/* Input beyond a limit is refused by name, in less address space than the emulator needs. */
#include "emu/base/bytes.h"
#include "emu/base/memory.h"
#include "tests/support/harness.h"
#include "tests/support/scratch.h"

#include <string.h>
#include <unistd.h>
#include <zlib.h>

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

static void check_refused(run_result result, const char *message)
{
    assert_status(result, 2);
    assert_contains(result.err, message);
    assert_ptr_equal(strstr(result.err, "podcheck: "), result.err);
    assert_lacks(result.err + 1, "\npodcheck: ");
}

/* A copy, grown to 5 GiB by a hole. */
static const char *huge(const char *name, const char *source)
{
    size_t size = 0;
    const char *bytes = contents_of(source, &size);
    const char *path = scratch_write(name, bytes, size);
    assert_int_equal(truncate(path, (off_t)5 << 30), 0);
    return path;
}

static void huge_files(void **unused)
{
    (void)unused;
    const char *trace = FIXTURE("steps.podtrace");
    const char *text = huge("a.race", FIXTURE("short.race"));
    const char *image = huge("a.exe", built_path("standin.exe"));
    assert_refused("limit of 16,777,216", "verify", text);
    assert_refused("limit of 16,777,216", "verify", trace, "--profile", text);
    assert_refused("limit of 16,777,216", "scan", built_path("standin.exe"), "--clues", text);
    assert_refused("limit of 268,435,456", "verify", trace, "--image", image);
    assert_refused("limit of 3,221,225,472", "snapshot", "info",
                   huge("a.podsnap", FIXTURE("memory.podsnap")));
    assert_refused("limit of 268,435,456", "inspect",
                   huge("a.bl4", "tests/files/samples/DATA/BINARY/CIRCUITS/bare.bl4"));
    assert_refused("its end is damaged", "verify", huge("a.podtrace", trace));
    const run_result ghost = run_limited(
        1000000, "ghost", "check", huge("a.podghost", FIXTURE("run.podghost")), "--stage", trace);
    assert_int_not_equal(ghost.status, 0);
    assert_contains(ghost.status == 2 ? ghost.err : ghost.out, "17,825,792");
}

static void huge_sizes_in_headers(void **unused)
{
    (void)unused;
    size_t size = 0;
    uint8_t *bytes = (uint8_t *)contents_of(built_path("standin.exe"), &size);
    uint8_t *header = bytes + load_u32(bytes + 0x3C);
    uint8_t *last_section =
        header + 24 + load_u16(header + 20) + (size_t)40 * (load_u16(header + 6) - 1U);
    store_u32(last_section + 8, 1U << 30); /* its size in memory */
    assert_refused("limit of 512 MiB", "verify", FIXTURE("steps.podtrace"), "--any-image",
                   "--image", scratch_write("b.exe", bytes, size));

    bytes = (uint8_t *)contents_of(FIXTURE("steps.podtrace"), &size);
    store_u32(bytes + 16 + 8, 1U << 31); /* the first chunk's full size */
    store_u32(bytes + 16 + 16, (uint32_t)crc32(0, bytes + 16, 16));
    assert_refused("limit is 8 MiB", "verify", scratch_write("b.podtrace", bytes, size));

    bytes = (uint8_t *)contents_of(FIXTURE("memory.podsnap"), &size);
    store_u32(bytes + 144 + 4, 3U << 30); /* the first region's size */
    store_u32(bytes + size - 4, (uint32_t)crc32(0, bytes, (uInt)size - 4));
    assert_refused("limit of 2,147,483,648", "snapshot", "info",
                   scratch_write("b.podsnap", bytes, size));

    bytes = (uint8_t *)contents_of(FIXTURE("calls.podlog"), &size);
    store_u32(bytes + 16, 1U << 31); /* the first record's size */
    assert_refused("damaged", "record", "--from", scratch_write("b.podlog", bytes, size), "-o",
                   scratch_path("made.podtrace"));
}

static void huge_counts_in_texts(void **unused)
{
    (void)unused;
    static const char *const races[][2] = {
        {"[race]\nsteps = 3,000,001\n", "1 to 3000000"},
        {"[race]\nseconds = 30,001.0\n", "to 30000"},
        {"[cars]\ncount = 9\n", "1 to 8"},
        {"[track]\nclosed = no\n[piece]\nstraight = 1e9\n", "1 to 32000"},
    };
    for (size_t i = 0; i < COUNT_OF(races); i++) {
        assert_refused(races[i][1], "verify", scratch_text("b.race", races[i][0]));
    }
    static const char *const globals[][2] = {
        {"[globals]\nmany = int[20000] at 0x406000", "1 to 16384"},
        {"[globals]\ndeep = int at [[[[[[[[[0x406000]]]]]]]]]", "at most 8 pointers"},
    };
    for (size_t i = 0; i < COUNT_OF(globals); i++) {
        assert_refused(globals[i][1], "verify", FIXTURE("steps.podtrace"), "--profile",
                       edited_profile("b.ini", "[globals]", globals[i][0]));
    }
}

static void too_little_address_space_is_named(void **unused)
{
    (void)unused;
#ifdef __SANITIZE_ADDRESS__
    skip();
#else
    const char *trace = shunt_trace();
    check_refused(run_limited(1000000, "verify", trace), "Check ulimit -v");
    const char *other = edited_standin("other.exe", 0x558, 0x55C);
    check_refused(run_limited(1000000, "verify", trace, "--any-image", "--image", other),
                  "Check ulimit -v");
    check_refused(run_limited(4500000, "verify", trace), "Check ulimit -v");
    check_refused(run_limited(5450000, "verify", trace), "Check ulimit -v");
    assert_status(run_limited(6000000, "verify", trace), 0);
    assert_status(run_limited(1000000, "verify", trace, "--no-original"), 0);
#endif
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(huge_files),
        cmocka_unit_test(huge_sizes_in_headers),
        cmocka_unit_test(huge_counts_in_texts),
        cmocka_unit_test(too_little_address_space_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
