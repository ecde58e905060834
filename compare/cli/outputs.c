#include "compare/cli/outputs.h"

#include "compare/cli/subject_options.h"
#include "emu/base/file.h"
#include "emu/base/path.h"

#include <string.h>

bool is_standard_output(const char *path)
{
    return path != NULL && strcmp(path, "-") == 0;
}

bool output_is_a_file(const invocation *typed, const option_spec *option, problem *why)
{
    return !is_standard_output(option_value(typed, option)) ||
           fail(why, "--%s -: the results go to standard output. Name a file", option->name);
}

bool output_spares_json(const invocation *typed, const option_spec *option, problem *why)
{
    return !is_standard_output(option_value(typed, option)) || !option_given(typed, &json_option) ||
           fail(why, "--%s - and --json can't share standard output. Name a file", option->name);
}

static bool is_input(const invocation *typed, const char *path)
{
    static const option_spec *const files[] = {&image_option, &profile_option, &port_option};
    bool found = false;
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        const char *input = option_value(typed, files[i]);
        found = found || (input != NULL && path_same_file(path, input));
    }
    for (size_t i = 0; i < typed->operand_count; i++) {
        found = found || path_same_file(path, typed->operands[i]);
    }
    return found;
}

bool output_spares_inputs(const invocation *typed, const option_spec *option, const char *extension,
                          problem *why)
{
    static const char *const kept[] = {".race",     ".podtrace", ".podlog", ".podsnap",
                                       ".podghost", ".ini",      ".exe"};
    const char *path = option_value(typed, option);
    if (path == NULL || is_standard_output(path) || !file_exists(path)) {
        return true;
    }
    if (is_input(typed, path)) {
        return fail(why, "--%s %s: this would replace an input. Give another name", option->name,
                    path);
    }
    for (size_t i = 0; i < COUNT_OF(kept); i++) {
        if (path_has_extension(path, kept[i]) && strcmp(kept[i], extension) != 0) {
            return fail(why, "--%s %s: this would replace a %s file. Give a name that ends in %s",
                        option->name, path, kept[i], extension);
        }
    }
    return true;
}
