#include "emu/base/ini.h"

#include "emu/base/number.h"
#include "emu/base/suggest.h"
#include "emu/base/text.h"

#include <ctype.h>
#include <ini.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum {
    MAX_LINE_BYTES = 1 << 20,
    MAX_SECTIONS = 100000, /* each costs far more memory than its text, as does an entry */
    MAX_ENTRIES = 500000,
};

/* inih parses the entries. It reports neither line numbers nor empty sections, cuts long headings
 * short and knows no quotes, so headings and comments are dealt with as it is fed each line. */
typedef struct {
    ini_file *file;
    char *rest;
    uint32_t line;
    size_t entry_count;
    bool failed;
    problem *why;
} parser;

static char *lower_case_copy(const char *text)
{
    char *copy = duplicate_text(text);
    for (char *at = copy; *at; at++) {
        *at = (char)tolower((unsigned char)*at);
    }
    return copy;
}

static bool is_quote(char character)
{
    return character == '"' || character == '\'';
}

/* Text pasted from a page has no-break spaces, which look like any other. */
static void make_spaces_plain(char *line)
{
    char *to = line;
    for (const char *from = line; *from; from++) {
        if (strncmp(from, "\xC2\xA0", 2) == 0) {
            *to++ = ' ';
            from++;
        } else {
            *to++ = *from;
        }
    }
    *to = '\0';
}

/* A comment or a quotation starts only where a word could. */
static void cut_comment(char *line)
{
    for (char *at = line; *at; at++) {
        const bool follows_space = at == line || isspace((unsigned char)at[-1]);
        if ((*at == ';' || *at == '#') && (follows_space || at[-1] == ']' || is_quote(at[-1]))) {
            *at = '\0';
            return;
        }
        if (is_quote(*at) && (follows_space || strchr("=:,", at[-1]))) {
            char *closing = strchr(at + 1, *at);
            at = closing ? closing : at;
        }
    }
}

static char *unquoted_copy(const char *text)
{
    const size_t length = strlen(text);
    if (is_quote(*text) && strchr(text + 1, *text) == text + length - 1) {
        return format_text("%.*s", (int)length - 2, text + 1);
    }
    return duplicate_text(text);
}

static bool check_room(size_t count, size_t limit, const char *items, problem *why)
{
    return count < limit ||
           fail(why, "the file has more than the limit of %s %s", with_commas(limit).text, items);
}

static bool add_section(parser *reading, char *heading)
{
    if (!check_room(reading->file->section_count, MAX_SECTIONS, "sections", reading->why)) {
        return false;
    }
    char *last = heading + strlen(heading) - 1;
    if (*last != ']') {
        return fail(reading->why, "the heading '%.200s' must end with ]", heading);
    }
    *last = '\0';
    char *name = heading + 1;
    const char *kind = text_next_item(&name, " \t");
    if (!kind) {
        return fail(reading->why, "the heading is empty");
    }
    ini_section *section = APPEND(reading->file->sections, reading->file->section_count);
    section->kind = lower_case_copy(kind);
    section->name = unquoted_copy(name ? text_trim(name) : "");
    section->line = reading->line;
    return true;
}

static bool check_entry(const parser *reading, const char *line, size_t room)
{
    const size_t key_length = strcspn(line, "=:");
    if (strlen(line) >= room) {
        return fail(reading->why, "the line is longer than the limit of %s bytes",
                    with_commas(room - 1).text);
    }
    if (key_length == 0 || line[key_length] == '\0') {
        return fail(reading->why, "expected 'key = value' or '[section]', but found '%.200s'",
                    line);
    }
    return reading->file->section_count > 0 ||
           fail(reading->why, "'%.200s' comes before the first [section]", line);
}

static char *feed_entry(char *into, int room, void *context)
{
    parser *reading = context;
    while (reading->rest && !reading->failed) {
        char *line = strsep(&reading->rest, "\n");
        reading->line++;
        make_spaces_plain(line);
        cut_comment(line);
        line = text_trim(line);
        if (*line == '[') {
            reading->failed = !add_section(reading, line);
        } else if (*line) {
            reading->failed =
                !check_entry(reading, line, (size_t)room - 2) ||
                !check_room(reading->entry_count++, MAX_ENTRIES, "keys", reading->why);
            return reading->failed ? NULL : memcpy(into, line, strlen(line) + 1);
        }
    }
    return NULL;
}

/* inih has trimmed the key and the value. */
static int add_entry(void *context, const char *heading, const char *key, const char *value)
{
    (void)heading;
    const parser *reading = context;
    ini_section *section = &reading->file->sections[reading->file->section_count - 1];
    *APPEND(section->entries, section->entry_count) = (ini_entry){
        .key = lower_case_copy(key),
        .typed_key = duplicate_text(key),
        .value = unquoted_copy(value),
        .line = reading->line,
    };
    return 1;
}

static int by_key_then_line(const void *left, const void *right)
{
    const ini_entry *a = left;
    const ini_entry *b = right;
    const int order = strcmp(a->key, b->key);
    return order ? order : (a->line > b->line) - (a->line < b->line);
}

static bool refuse_repeats(const ini_file *file, const ini_section *section, problem *why)
{
    ini_entry *sorted = duplicate(section->entries, section->entry_count * sizeof *sorted);
    qsort(sorted, section->entry_count, sizeof *sorted, by_key_then_line);
    uint32_t earliest = UINT32_MAX;
    for (size_t i = 1; i < section->entry_count; i++) {
        if (sorted[i].line < earliest && strcmp(sorted[i].key, sorted[i - 1].key) == 0) {
            earliest = sorted[i].line;
            problem_set(why, "%s:%u: '%.200s' is given twice in this section, first on line %u",
                        file->path, earliest, sorted[i].key, sorted[i - 1].line);
        }
    }
    free(sorted);
    return earliest == UINT32_MAX;
}

static bool parse_lines(const char *text, ini_file *file, problem *why)
{
    ini_allow_multiline = false;
    ini_allow_inline_comments = false;
    ini_allow_bom = false;
    ini_use_stack = false;
    ini_max_line = MAX_LINE_BYTES + 3;
    ini_initial_alloc = ini_max_line;

    char *lines = duplicate_text(text);
    parser reading = {.file = file, .rest = lines, .why = why};
    const int status = ini_parse_stream(feed_entry, &reading, add_entry, &reading);
    free(lines);
    if (reading.failed) {
        return fail_at(why, "%s:%u", file->path, reading.line);
    }
    return status == 0 || fail(why, "%s: cannot be read as an INI file", file->path);
}

bool ini_from_text(const char *path, const char *text, ini_file *file, problem *why)
{
    *file = (ini_file){.path = duplicate_text(path)};
    bool is_valid = parse_lines(text, file, why);
    for (size_t i = 0; is_valid && i < file->section_count; i++) {
        is_valid = refuse_repeats(file, &file->sections[i], why);
    }
    if (!is_valid) {
        ini_free(file);
    }
    return is_valid;
}

void ini_free(ini_file *file)
{
    for (size_t i = 0; i < file->section_count; i++) {
        ini_section *section = &file->sections[i];
        for (size_t j = 0; j < section->entry_count; j++) {
            free(section->entries[j].key);
            free(section->entries[j].typed_key);
            free(section->entries[j].value);
        }
        free(section->entries);
        free(section->kind);
        free(section->name);
    }
    free(file->sections);
    free(file->path);
    *file = (ini_file){0};
}

ini_entry *ini_take(ini_section *section, const char *key)
{
    for (size_t i = 0; i < section->entry_count; i++) {
        if (strcasecmp(section->entries[i].key, key) == 0) {
            section->entries[i].taken = true;
            return &section->entries[i];
        }
    }
    return NULL;
}

static bool is_listed(const char *key, const char *const *keys)
{
    while (*keys && strcasecmp(*keys, key) != 0) {
        keys++;
    }
    return *keys != NULL;
}

static void suggest_keys(const char *typed, const char *const *keys, problem *why)
{
    suggestion nearest = {.typed = typed};
    for (size_t i = 0; keys[i]; i++) {
        suggestion_offer(&nearest, keys[i]);
    }
    suggestion_append(&nearest, why);
    for (size_t i = 0; !nearest.best && keys[i]; i++) {
        problem_append(why, "%s%s", i == 0 ? ". It takes: " : ", ", keys[i]);
    }
}

bool ini_allow_keys(const ini_file *file, const ini_section *section, const char *const *keys,
                    problem *why)
{
    for (size_t i = 0; i < section->entry_count; i++) {
        const ini_entry *entry = &section->entries[i];
        if (!is_listed(entry->key, keys)) {
            problem_set(why, "%s:%u: unknown key '%.200s' in [%s%s%s]", file->path, entry->line,
                        entry->key, section->kind, *section->name ? " " : "", section->name);
            suggest_keys(entry->key, keys, why);
            return false;
        }
    }
    return true;
}

bool ini_blame(const ini_file *file, const ini_entry *entry, problem *why)
{
    return fail_at(why, "%s:%u: %.200s", file->path, entry->line, entry->key);
}
