#include "emu/base/number.h"

#include "emu/base/memory.h"
#include "emu/base/suggest.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define DIGITS "0123456789"
#define HEX_DIGITS DIGITS "abcdefABCDEF"

/* A number taken apart: its sign, and the rest with each kind of space made a plain one. */
typedef struct {
    bool is_negative;
    char body[80];
} numeral;

static size_t space_length(const char *at)
{
    static const char *const spaces[] = {" ", "\t", "\u00A0", "\u2009", "\u202F"};
    for (size_t i = 0; i < COUNT_OF(spaces); i++) {
        if (strncmp(at, spaces[i], strlen(spaces[i])) == 0) {
            return strlen(spaces[i]);
        }
    }
    return 0;
}

static bool read_numeral(const char *text, numeral *number, problem *why)
{
    const char *at = text + strspn(text, " \t");
    *number = (numeral){.is_negative = *at == '-'};
    at += *at == '-' || *at == '+';
    size_t length = 0;
    for (; *at; length++) {
        if (length + 1 == sizeof number->body) {
            return fail(why, "'%.40s...' is too long for a number", text);
        }
        const size_t space = space_length(at);
        number->body[length] = (char)(space ? ' ' : *at);
        at += space ? space : 1;
    }
    while (length > 0 && number->body[length - 1] == ' ') {
        number->body[--length] = '\0';
    }
    return length > 0 || fail(why, "a number is missing");
}

static bool consists_of(const char *text, const char *characters)
{
    return *text && text[strspn(text, characters)] == '\0';
}

static void remove_character(char *text, char unwanted)
{
    char *to = text;
    for (; *text; text++) {
        if (*text != unwanted) {
            *to++ = *text;
        }
    }
    *to = '\0';
}

/* The length of the digits in groups of three, such as 2,000,000, that start `text`, or 0. */
static size_t grouped_length(const char *text, const char *separators)
{
    const size_t first = strspn(text, DIGITS);
    if (first < 1 || first > 3 || *text == '0' || strspn(text + first, separators) != 1) {
        return 0;
    }
    size_t length = first;
    while (text[length] == text[first] && strspn(text + length + 1, DIGITS) == 3) {
        length += 4;
    }
    return length > first && text[length] != text[first] ? length : 0;
}

static void remove_grouping(char *text, const char *separators)
{
    if (grouped_length(text, separators) > 0) {
        remove_character(text, text[strspn(text, DIGITS)]);
    }
}

/* Leaves only digits in `body`, and gives their base, or 0 if it is no whole number. */
static int reduce_to_digits(char *body)
{
    const size_t length = strlen(body);
    if (strncasecmp(body, "0x", 2) == 0) {
        memmove(body, body + 2, length - 1);
    } else if (tolower((unsigned char)body[length - 1]) == 'h') {
        body[length - 1] = '\0';
    } else {
        remove_grouping(body, ",_ '");
        return consists_of(body, DIGITS) ? 10 : 0;
    }
    remove_character(body, '_');
    return consists_of(body, HEX_DIGITS) ? 16 : 0;
}

bool parse_integer(const char *text, int64_t low, int64_t high, int64_t *value, problem *why)
{
    numeral number;
    if (!read_numeral(text, &number, why)) {
        return false;
    }
    const bool lacks_prefix = consists_of(number.body, HEX_DIGITS);
    const int base = reduce_to_digits(number.body);
    if (base == 0) {
        return fail(why, "'%s' is not a whole number%s", text,
                    lacks_prefix ? ". If it is hexadecimal, put 0x in front" : "");
    }
    errno = 0;
    const uint64_t size = strtoull(number.body, NULL, base);
    const bool fits = errno == 0 && size <= (uint64_t)INT64_MAX + number.is_negative;
    const int64_t result = (int64_t)(number.is_negative ? 0 - size : size);
    if (!fits || result < low || result > high) {
        return fail(why, "%s is outside the range %" PRId64 " to %" PRId64, text, low, high);
    }
    *value = result;
    return true;
}

bool parse_word(const char *text, uint32_t *word, problem *why)
{
    int64_t value = 0;
    if (!parse_integer(text, INT32_MIN, UINT32_MAX, &value, why)) {
        return false;
    }
    *word = (uint32_t)value;
    return true;
}

/* Leaves `body` as C would write it. */
static void reduce_to_decimal(char *body)
{
    /* A lone point is always the decimal one. */
    const bool points_group = strchr(body, ',') || strchr(body, '.') != strrchr(body, '.');
    remove_grouping(body, points_group ? ",_ '." : "_ '");
    char *comma = strchr(body, ',');
    if (comma) {
        *comma = '.';
    }
}

bool parse_real(const char *text, double low, double high, double *value, problem *why)
{
    numeral number;
    if (!read_numeral(text, &number, why)) {
        return false;
    }
    char *body = number.body;
    if (grouped_length(body, ",") == strlen(body) && strchr(body, ',') == strrchr(body, ',')) {
        return fail(why, "'%s' could be read two ways. Drop the comma, or write a point", text);
    }
    reduce_to_decimal(body);
    char *end = NULL;
    const double size = strtod(body, &end);
    if (*end || !strchr(DIGITS ".", *body) || !consists_of(body, DIGITS ".eE+-")) {
        return fail(why, "'%s' is not a number", text);
    }
    const double result = number.is_negative ? -size : size;
    if (!isfinite(result) || result < low || result > high) {
        return fail(why, "%s is outside the range %.10g to %.10g", text, low, high);
    }
    *value = result;
    return true;
}

bool parse_switch(const char *text, bool *value, problem *why)
{
    static const char *const words[] = {"no", "yes", "false", "true", "off", "on", "0", "1", NULL};
    uint32_t index = 0;
    if (!parse_choice(text, words, &index, why)) {
        return fail(why, "'%s' is not yes or no", text);
    }
    *value = index % 2 == 1;
    return true;
}

bool parse_choice(const char *text, const char *const *choices, uint32_t *index, problem *why)
{
    for (uint32_t i = 0; choices[i]; i++) {
        if (strcasecmp(text, choices[i]) == 0) {
            *index = i;
            return true;
        }
    }
    suggestion nearest = {.typed = text};
    problem_set(why, "'%.200s' is not ", text);
    for (size_t i = 0; choices[i]; i++) {
        const char *separator = choices[i + 1] ? ", " : " or ";
        problem_append(why, "%s%s", i > 0 ? separator : "", choices[i]);
        suggestion_offer(&nearest, choices[i]);
    }
    suggestion_append(&nearest, why);
    return false;
}

number_text with_commas(uint64_t value)
{
    char digits[24];
    const int count = snprintf(digits, sizeof digits, "%" PRIu64, value);
    number_text result = {""};
    char *to = result.text;
    for (int i = 0; i < count; i++) {
        if (i > 0 && (count - i) % 3 == 0) {
            *to++ = ',';
        }
        *to++ = digits[i];
    }
    return result;
}

number_text fixed_as_text(uint32_t word)
{
    const int32_t fixed = (int32_t)word;
    number_text result;
    /* Five decimals are finer than 1/65536, so the last turn always succeeds. */
    for (int decimals = 0; decimals <= 5; decimals++) {
        snprintf(result.text, sizeof result.text, "%.*f", decimals, fixed / 65536.0);
        if (llround(strtod(result.text, NULL) * 65536.0) == fixed) {
            break;
        }
    }
    return result;
}

counted_text counted(uint64_t count, const char *noun)
{
    counted_text result;
    snprintf(result.text, sizeof result.text, "%s %s%s", with_commas(count).text, noun,
             count == 1 ? "" : "s");
    return result;
}
