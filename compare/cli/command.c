#include "compare/cli/command.h"

#include "emu/base/memory.h"
#include "emu/base/number.h"
#include "emu/base/suggest.h"

#include <getopt.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_OPTIONS = 40,
    FIRST_LONG_CODE = 256,
    OPERAND_CODE = 1
};

const option_spec json_option = {.name = "json", .help = "print one JSON object"};
static const option_spec help_option = {.name = "help", .letter = 'h', .help = "show this help"};

/* A command's options and --help, as getopt_long wants them. */
typedef struct {
    const option_spec *specs[MAX_OPTIONS];
    size_t count;
    struct option long_options[MAX_OPTIONS + 1];
    char letters[2 * MAX_OPTIONS + 3];
} option_table;

static int code_of(const option_table *table, size_t i)
{
    return table->specs[i]->letter != 0 ? table->specs[i]->letter : FIRST_LONG_CODE + (int)i;
}

static void add_option(option_table *table, const option_spec *spec)
{
    const size_t i = table->count++;
    table->specs[i] = spec;
    table->long_options[i] = (struct option){
        .name = spec->name,
        .has_arg = spec->value != NULL ? required_argument : no_argument,
        .val = code_of(table, i),
    };
    if (spec->letter != 0) {
        char *end = table->letters + strlen(table->letters);
        end[0] = spec->letter;
        end[1] = spec->value != NULL ? ':' : '\0';
    }
}

static option_table options_of(const command *chosen)
{
    /* "-" hands over operands in place, whatever POSIXLY_CORRECT says; ":" keeps getopt quiet. */
    option_table table = {.letters = "-:"};
    for (size_t i = 0; i + 1 < MAX_OPTIONS && chosen->options[i] != NULL; i++) {
        add_option(&table, chosen->options[i]);
    }
    add_option(&table, &help_option);
    return table;
}

static const option_spec *spec_for(const option_table *table, int code)
{
    for (size_t i = 0; i < table->count; i++) {
        if (code_of(table, i) == code) {
            return table->specs[i];
        }
    }
    return NULL;
}

static bool refuse_unknown(const option_table *table, const char *argument, problem *why)
{
    char *name = duplicate_text(argument);
    name[strcspn(name, "=")] = '\0';
    suggestion nearest = {.typed = name};
    char *spellings[MAX_OPTIONS] = {0};
    for (size_t i = 0; i < table->count; i++) {
        spellings[i] = format_text("--%s", table->specs[i]->name);
        suggestion_offer(&nearest, spellings[i]);
    }
    problem_set(why, "unknown option '%s'", name);
    suggestion_append(&nearest, why);
    for (size_t i = 0; i < table->count; i++) {
        free(spellings[i]);
    }
    free(name);
    return false;
}

/* `code` is getopt's: ':' for a missing value, and '?' for anything else. */
static bool refuse_option(const option_table *table, int code, const char *argument, problem *why)
{
    const option_spec *spec = spec_for(table, optopt);
    if (spec == NULL) {
        return refuse_unknown(table, argument, why);
    }
    return code == ':' ? fail(why, "--%s needs a value: %s", spec->name, spec->value)
                       : fail(why, "--%s takes no value", spec->name);
}

static bool take_option(invocation *typed, const option_spec *spec, problem *why)
{
    if (spec->value != NULL && !spec->repeats && option_given(typed, spec)) {
        return fail(why, "--%s is given twice", spec->name);
    }
    *APPEND(typed->options, typed->option_count) =
        (given_option){spec, spec->value != NULL ? optarg : ""};
    return true;
}

static bool parse(const command *chosen, int count, char **arguments, char **operands,
                  invocation *typed, problem *why)
{
    const option_table table = options_of(chosen);
    optind = 0;
    for (;;) {
        const int at = optind > 0 ? optind : 1;
        const int code = getopt_long(count, arguments, table.letters, table.long_options, NULL);
        const option_spec *spec = spec_for(&table, code);
        if (code == -1) {
            break;
        }
        if (code == OPERAND_CODE) {
            operands[typed->operand_count++] = optarg;
        } else if (spec == NULL) {
            return refuse_option(&table, code, arguments[at], why);
        } else if (!take_option(typed, spec, why)) {
            return false;
        }
    }
    while (optind < count) {
        operands[typed->operand_count++] = arguments[optind++];
    }
    return true;
}

static bool check_operands(const command *chosen, const invocation *typed, problem *why)
{
    if (typed->operand_count > chosen->max_operands) {
        return fail(why, "unexpected argument '%s'. Usage: podcheck %s %s",
                    typed->operands[chosen->max_operands], chosen->name, chosen->operands);
    }
    if (typed->operand_count < chosen->min_operands) {
        return fail(why, "an argument is missing. Usage: podcheck %s %s", chosen->name,
                    chosen->operands);
    }
    return true;
}

exit_status command_run(const command *chosen, int count, char **arguments, problem *why)
{
    char **operands = allocate((size_t)count, sizeof *operands);
    invocation typed = {.operands = operands};
    exit_status status = STATUS_BAD_INPUT;
    if (!parse(chosen, count, arguments, operands, &typed, why)) {
        problem_locate(why, "%s", chosen->name);
    } else if (option_given(&typed, &help_option)) {
        command_print_help(chosen, stdout);
        status = STATUS_OK;
    } else if (check_operands(chosen, &typed, why)) {
        status = chosen->run(&typed, why);
    }
    free(typed.options);
    free(operands);
    return status;
}

static void print_option(const option_spec *spec, FILE *out)
{
    char letter[5] = "    ";
    if (spec->letter != 0) {
        snprintf(letter, sizeof letter, "-%c, ", spec->letter);
    }
    char *form = format_text("%s--%s %s", letter, spec->name, spec->value ? spec->value : "");
    fprintf(out, "  %-32s %s\n", form, spec->help);
    free(form);
}

void command_print_help(const command *chosen, FILE *out)
{
    fprintf(out, "Usage: podcheck %s [OPTION...] %s\n\n%s.\n", chosen->name, chosen->operands,
            chosen->summary);
    if (chosen->details != NULL) {
        fprintf(out, "\n%s\n", chosen->details);
    }
    fprintf(out, "\nOptions:\n");
    const option_table table = options_of(chosen);
    for (size_t i = 0; i < table.count; i++) {
        print_option(table.specs[i], out);
    }
    fprintf(out, "\nExample:\n  %s\n", chosen->example);
}

const char *option_value(const invocation *typed, const option_spec *option)
{
    for (size_t i = 0; i < typed->option_count; i++) {
        if (typed->options[i].option == option) {
            return typed->options[i].value;
        }
    }
    return NULL;
}

bool option_given(const invocation *typed, const option_spec *option)
{
    return option_value(typed, option) != NULL;
}

const option_spec *option_given_among(const invocation *typed, const option_spec *const *options)
{
    while (*options != NULL && !option_given(typed, *options)) {
        options++;
    }
    return *options;
}

bool option_integer(const invocation *typed, const option_spec *option, int64_t low, int64_t high,
                    int64_t *value, problem *why)
{
    const char *text = option_value(typed, option);
    if (text != NULL && !parse_integer(text, low, high, value, why)) {
        return fail_at(why, "--%s", option->name);
    }
    return true;
}

bool option_choice(const invocation *typed, const option_spec *option, const char *const *choices,
                   uint32_t *value, problem *why)
{
    const char *text = option_value(typed, option);
    if (text != NULL && !parse_choice(text, choices, value, why)) {
        return fail_at(why, "--%s", option->name);
    }
    return true;
}
