#include "compare/cli/manual/manual.h"

/* roff would take some characters as requests, and typeset others so that they can't be pasted. */
static const char *escape_of(char letter, bool starts_line)
{
    switch (letter) {
    case '\\':
        return "\\e";
    case '-':
        return "\\-";
    case '\'':
        return "\\(aq";
    case '"':
        return "\\(dq";
    case '.':
        return starts_line ? "\\&." : NULL;
    default:
        return NULL;
    }
}

/* `before` and `after` are roff. */
static void write_text(const char *before, const char *text, const char *after, FILE *out)
{
    fputs(before, out);
    for (const char *at = text; *at != '\0'; at++) {
        const char *escape = escape_of(*at, at == text || at[-1] == '\n');
        if (escape != NULL) {
            fputs(escape, out);
        } else {
            fputc(*at, out);
        }
    }
    fputs(after, out);
}

static void write_option(const option_spec *option, FILE *out)
{
    fputs(".TP\n", out);
    if (option->letter != 0) {
        fprintf(out, "\\fB\\-%c\\fR, ", option->letter);
    }
    write_text("\\fB\\-\\-", option->name, "\\fR", out);
    if (option->value != NULL) {
        write_text(" \\fI", option->value, "\\fR", out);
    }
    write_text("\n", option->help, "\n", out);
}

static void write_command(const command *listed, FILE *out)
{
    write_text(".SS \"podcheck ", listed->name, " [OPTION...]", out);
    write_text(" ", listed->operands, "\"\n", out);
    write_text("", listed->summary, ".\n", out);
    if (listed->details != NULL) {
        write_text(".PP\n", listed->details, "\n", out);
    }
    for (size_t i = 0; listed->options[i] != NULL; i++) {
        write_option(listed->options[i], out);
    }
    write_text(".PP\nExample:\n.RS\n", listed->example, "\n.RE\n", out);
}

void manual_write_page(const command *const *commands, FILE *out)
{
    for (; *commands != NULL; commands++) {
        write_command(*commands, out);
    }
}
