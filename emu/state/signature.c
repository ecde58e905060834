#include "emu/state/signature.h"

#include "emu/base/memory.h"
#include "emu/base/text.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

typedef struct {
    char text[SIGNATURE_NAME_SIZE];
} token;

typedef struct {
    const char *text;
    const char *at;
    token length_names[SIGNATURE_MAX_ARGS]; /* they may refer to later arguments */
    problem *why;
} parser;

static const char *const type_names[] = {[UNIT_INTEGER] = "int",
                                         [UNIT_FIXED] = "fixed",
                                         [UNIT_BITS] = "bits",
                                         [UNIT_INDEX] = "index",
                                         [UNIT_FLOAT] = "float"};

static bool find_unit(const char *type, word_unit *unit)
{
    for (size_t i = 0; i < COUNT_OF(type_names); i++) {
        if (i != UNIT_INDEX && strcasecmp(type, type_names[i]) == 0) {
            *unit = (word_unit)i;
            return true;
        }
    }
    return false;
}

static char peek(parser *in)
{
    while (isspace((unsigned char)*in->at)) {
        in->at++;
    }
    return *in->at;
}

static bool take(parser *in, char mark)
{
    if (peek(in) != mark) {
        return false;
    }
    in->at++;
    return true;
}

static bool expected(const parser *in, const char *what)
{
    if (*in->at == '\0') {
        return fail(in->why, "expected %s at the end of the signature", what);
    }
    return fail(in->why, "expected %s at character %td of the signature", what,
                in->at - in->text + 1);
}

/* The marks are those of decorated export names. */
static bool is_name_letter(char letter)
{
    return isalnum((unsigned char)letter) || (letter && strchr("_.@$?", letter));
}

static bool take_word(parser *in, const char *what, char word[SIGNATURE_NAME_SIZE])
{
    if (!is_name_letter(peek(in))) {
        return expected(in, what);
    }
    size_t length = 0;
    while (is_name_letter(in->at[length])) {
        length++;
    }
    if (length >= SIGNATURE_NAME_SIZE) {
        return fail(in->why, "'%.20s...' is longer than %d characters", in->at,
                    SIGNATURE_NAME_SIZE - 1);
    }
    memcpy(word, in->at, length);
    word[length] = '\0';
    in->at += length;
    return true;
}

/* What follows the opening bracket. */
static bool parse_length(parser *in, parameter *array, token *length)
{
    const bool in_pointee = take(in, '*');
    if (!take_word(in, "a length", length->text)) {
        return false;
    }
    if (in_pointee || !isdigit((unsigned char)length->text[0])) {
        array->length_from = in_pointee ? LENGTH_IN_POINTEE : LENGTH_IN_VALUE;
    } else {
        int64_t items = 0;
        if (!parse_integer(length->text, 1, CALL_MAX_BUFFER_BYTES / array->item_size, &items,
                           in->why)) {
            return fail_at(in->why, "a buffer's length");
        }
        array->length = (uint32_t)items;
    }
    return take(in, ']') || expected(in, "']'");
}

static bool parse_type(parser *in, const char *type, parameter *parsed, token *length)
{
    if (strcasecmp(type, "car") == 0) {
        parsed->kind = ARG_CAR;
        return true;
    }
    const bool is_byte = strcasecmp(type, "byte") == 0;
    if (is_byte) {
        parsed->unit = UNIT_BITS;
    } else if (!find_unit(type, &parsed->unit)) {
        return fail(in->why, "'%s' is not a type. Use int, fixed, bits, float, car or byte[N]",
                    type);
    }
    if (!take(in, '[')) {
        return !is_byte || expected(in, "a length in brackets, such as byte[16],");
    }
    parsed->kind = ARG_BUFFER;
    parsed->item_size = is_byte ? 1 : 4;
    return parse_length(in, parsed, length);
}

static uint32_t find_parameter(const signature *routine, const char *name)
{
    uint32_t index = 0;
    while (index < routine->parameter_count &&
           strcasecmp(routine->parameters[index].name, name) != 0) {
        index++;
    }
    return index;
}

static bool parse_parameter(parser *in, signature *routine)
{
    const uint32_t index = routine->parameter_count;
    if (index == SIGNATURE_MAX_ARGS) {
        return fail(in->why, "a routine takes at most %d arguments", SIGNATURE_MAX_ARGS);
    }
    parameter *parsed = &routine->parameters[index];
    token type;
    if (!take_word(in, "an argument's type", type.text)) {
        return false;
    }
    parsed->is_output = strcasecmp(type.text, "out") == 0;
    if (parsed->is_output && !take_word(in, "a type after 'out'", type.text)) {
        return false;
    }
    if (!parse_type(in, type.text, parsed, &in->length_names[index])) {
        return false;
    }
    if (peek(in) == ',' || peek(in) == ')') {
        snprintf(parsed->name, sizeof parsed->name, "arg%u", index + 1);
    } else if (!take_word(in, "an argument's name", parsed->name)) {
        return false;
    }
    if (peek(in) == '[') {
        return fail(in->why, "a length goes after the type, as in fixed[3] %s", parsed->name);
    }
    if (parsed->is_output && parsed->kind != ARG_BUFFER) {
        return fail(in->why, "'%s' is not a buffer, so it cannot be 'out'", parsed->name);
    }
    if (find_parameter(routine, parsed->name) < index) {
        return fail(in->why, "two arguments are named '%s'", parsed->name);
    }
    routine->parameter_count++;
    return true;
}

static bool parse_parameters(parser *in, signature *routine)
{
    if (!take(in, '(')) {
        return expected(in, "'('");
    }
    if (peek(in) && strncasecmp(in->at, "void", 4) == 0 && !is_name_letter(in->at[4])) {
        in->at += 4;
    } else if (peek(in) != ')') {
        do {
            if (!parse_parameter(in, routine)) {
                return false;
            }
        } while (take(in, ','));
    }
    return take(in, ')') || expected(in, routine->parameter_count ? "',' or ')'" : "')'");
}

static bool parse_result_and_name(parser *in, signature *routine)
{
    if (!take_word(in, "a routine's name", routine->name)) {
        return false;
    }
    if (!is_name_letter(peek(in))) {
        return true;
    }
    routine->has_result = strcasecmp(routine->name, "void") != 0;
    if (routine->has_result && !find_unit(routine->name, &routine->result_unit)) {
        return fail(in->why, "'%s' is not a result's type. Use void, int, fixed, bits or float",
                    routine->name);
    }
    memset(routine->name, 0, sizeof routine->name);
    return take_word(in, "a routine's name", routine->name);
}

static bool resolve_length(signature *routine, parameter *array, const char *name, problem *why)
{
    array->length = find_parameter(routine, name);
    if (array->length == routine->parameter_count) {
        return fail(why, "the length of '%s' is '%s', but no argument has that name", array->name,
                    name);
    }
    const parameter *holder = &routine->parameters[array->length];
    if (array->length_from == LENGTH_IN_VALUE && holder->kind != ARG_VALUE) {
        return fail(why, "the length of '%s' is '%s', which is not a plain value", array->name,
                    name);
    }
    if (array->length_from == LENGTH_IN_POINTEE &&
        (holder->item_size != 4 || holder->length_from != LENGTH_CONSTANT || holder->is_output)) {
        return fail(why, "the length of '%s' is '*%s', so that must be an input like int[1] %s",
                    array->name, name, name);
    }
    return true;
}

bool signature_parse(const char *text, signature *parsed, problem *why)
{
    parser in = {.text = text, .at = text, .why = why};
    memset(parsed, 0, sizeof *parsed);
    if (!parse_result_and_name(&in, parsed) || !parse_parameters(&in, parsed)) {
        return false;
    }
    take(&in, ';');
    if (peek(&in)) {
        return expected(&in, "nothing more");
    }
    for (uint32_t i = 0; i < parsed->parameter_count; i++) {
        parameter *array = &parsed->parameters[i];
        if (array->length_from != LENGTH_CONSTANT &&
            !resolve_length(parsed, array, in.length_names[i].text, why)) {
            return false;
        }
    }
    return true;
}

static void add_length(buffer *to, const signature *routine, const parameter *array)
{
    static const field count = {.unit = UNIT_INTEGER};
    buffer_add_text(to, array->length_from == LENGTH_IN_POINTEE ? "[*" : "[");
    if (array->length_from == LENGTH_CONSTANT) {
        buffer_add_text(to, word_as_text(&count, array->length).text);
    } else {
        buffer_add_text(to, routine->parameters[array->length].name);
    }
    buffer_add_text(to, "]");
}

static void add_parameter(buffer *to, const signature *routine, const parameter *shown)
{
    if (shown->is_output) {
        buffer_add_text(to, "out ");
    }
    if (shown->kind == ARG_CAR) {
        buffer_add_text(to, "car");
    } else {
        buffer_add_text(to, shown->item_size == 1 ? "byte" : type_names[shown->unit]);
    }
    if (shown->kind == ARG_BUFFER) {
        add_length(to, routine, shown);
    }
    buffer_add_text(to, " ");
    buffer_add_text(to, shown->name);
}

char *signature_text(const signature *routine)
{
    buffer text = {0};
    buffer_add_text(&text, routine->has_result ? type_names[routine->result_unit] : "void");
    buffer_add_text(&text, " ");
    buffer_add_text(&text, routine->name);
    buffer_add_text(&text, "(");
    for (uint32_t i = 0; i < routine->parameter_count; i++) {
        if (i > 0) {
            buffer_add_text(&text, ", ");
        }
        add_parameter(&text, routine, &routine->parameters[i]);
    }
    buffer_add_text(&text, ")");
    return (char *)text.bytes;
}

static bool parameters_compatible(const parameter *a, const parameter *b)
{
    if (a->kind != b->kind) {
        return false;
    }
    return a->kind != ARG_BUFFER || (a->item_size == b->item_size && a->length == b->length &&
                                     a->length_from == b->length_from);
}

bool signature_compatible(const signature *a, const signature *b)
{
    if (a->has_result != b->has_result || a->parameter_count != b->parameter_count) {
        return false;
    }
    for (uint32_t i = 0; i < a->parameter_count; i++) {
        if (!parameters_compatible(&a->parameters[i], &b->parameters[i])) {
            return false;
        }
    }
    return true;
}

bool signatures_fit(const signature *a, const char *a_owner, const signature *b,
                    const char *b_owner, problem *why)
{
    if (signature_compatible(a, b)) {
        return true;
    }
    char *a_text = signature_text(a);
    char *b_text = signature_text(b);
    problem_set(why, "the %s has '%s', but the %s has '%s'", a_owner, a_text, b_owner, b_text);
    free(a_text);
    free(b_text);
    return false;
}
