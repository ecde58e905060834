#include "compare/cli/manual/manual.h"

/* Each spelling, with "=VALUE" if it takes one. */
static void write_option(const option_spec *option, FILE *out)
{
    const char *equals = option->value != NULL ? "=" : "";
    const char *value = option->value != NULL ? option->value : "";
    fprintf(out, " --%s%s%s", option->name, equals, value);
    if (option->letter != 0) {
        fprintf(out, " -%c%s%s", option->letter, equals, value);
    }
}

/* The entries of an associative array, from each command's name to its options. */
void manual_write_completion(const command *const *commands, FILE *out)
{
    for (; *commands != NULL; commands++) {
        const option_spec *const *options = (*commands)->options;
        fprintf(out, "        ['%s']='--help", (*commands)->name);
        for (; *options != NULL; options++) {
            write_option(*options, out);
        }
        fputs("'\n", out);
    }
}
