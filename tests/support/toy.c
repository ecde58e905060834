#include "tests/support/toy.h"

#include "emu/base/file.h"
#include "tests/support/run.h"
#include "tests/support/scratch.h"

#include <string.h>

static const char *option(const char *flag, const char *file)
{
    return keep_until_exit(format_text("%s:%s", flag, scratch_path(file)));
}

static void build_toy(void)
{
    scratch_text("sound.def", "LIBRARY sound.dll\nEXPORTS\nPlayContact\nmalloc\n");
    assert_status(run_program("lld-link", "/machine:x86", option("/def", "sound.def"),
                              option("/out", "sound.lib")),
                  0);
    assert_status(run_program("clang", "--target=i686-pc-windows-msvc", "-c",
                              "tests/original/toy.s", "-o", scratch_path("toy.obj")),
                  0);
    assert_status(run_program("lld-link", "/nodefaultlib", "/safeseh:no", "/subsystem:console",
                              "/entry:start_up", "/export:roll", option("/map", "toy.map"),
                              option("/out", "toy.exe"), scratch_path("toy.obj"),
                              scratch_path("sound.lib")),
                  0);
}

const char *toy_profile(const char *from, const char *to)
{
    if (!file_exists(scratch_path("toy.exe"))) {
        build_toy();
    }
    const char *text = contents_of("tests/original/toy.ini", NULL);
    const char *at = strstr(text, from);
    assert_non_null(at);
    return scratch_text("toy.ini", keep_until_exit(format_text("%.*s%s%s", (int)(at - text), text,
                                                               to, at + strlen(from))));
}

run_status toy_start(const program *toy, uint8_t cars, original **guest, problem *why)
{
    const uint8_t level[4] = {cars};
    const original_def def = {.level = cars > 0 ? level : NULL, .level_size = sizeof level};
    return original_start(toy, &def, guest, why);
}
