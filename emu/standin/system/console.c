#include "emu/standin/system/console.h"

#include "emu/standin/system/win32.h"

#include <stdbool.h>
#include <stddef.h>

enum {
    LARGEST_FILE = 256 << 20,
    EXIT_BAD_INPUT = 2
};

static bool is_blank(char c)
{
    return c == ' ' || c == '\t';
}

const char *take_argument(char **line)
{
    char *from = *line;
    while (is_blank(*from)) {
        from++;
    }
    if (*from == '\0') {
        return NULL;
    }
    char *const argument = from;
    char *to = from;
    for (bool quoted = false; *from != '\0' && (quoted || !is_blank(*from)); from++) {
        if (*from == '"') {
            quoted = !quoted;
        } else {
            *to++ = *from;
        }
    }
    *line = *from == '\0' ? from : from + 1;
    *to = '\0';
    return argument;
}

void *allocate(uint32_t size)
{
    void *block = HeapAlloc(GetProcessHeap(), HEAP_ZERO_MEMORY, size);
    if (!block) {
        fail("the heap", "out of memory");
    }
    return block;
}

File read_whole_file(const char *path)
{
    const Handle file =
        CreateFileA(path, FILE_READ_DATA, FILE_SHARE_READ, NULL, OPEN_EXISTING, 0, 0);
    uint64_t size = 0;
    if (file == INVALID_HANDLE_VALUE || !GetFileSizeEx(file, &size)) {
        fail(path, "cannot open the file");
    }
    if (size > LARGEST_FILE) {
        fail(path, "the file is larger than 256 MiB");
    }
    void *bytes = allocate((uint32_t)size);
    uint32_t done = 0;
    if (!ReadFile(file, bytes, (uint32_t)size, &done, NULL) || done != size) {
        fail(path, "cannot read the file");
    }
    CloseHandle(file);
    return (File){bytes, done};
}

static void write_text(int32_t stream, const char *text)
{
    uint32_t size = 0;
    while (text[size] != '\0') {
        size++;
    }
    uint32_t done = 0;
    WriteFile(GetStdHandle(stream), text, size, &done, NULL);
}

void print(const char *text)
{
    write_text(STD_OUTPUT_HANDLE, text);
}

void print_number(const char *text, int32_t number)
{
    char digits[sizeof "-2147483648"];
    char *first = &digits[sizeof digits - 1];
    *first = '\0';
    uint32_t rest = (uint32_t)(number < 0 ? -number : number);
    do {
        *--first = (char)('0' + rest % 10);
        rest /= 10;
    } while (rest != 0);
    if (number < 0) {
        *--first = '-';
    }
    print(text);
    print(first);
}

_Noreturn void fail(const char *subject, const char *cause)
{
    write_text(STD_ERROR_HANDLE, "standin: ");
    write_text(STD_ERROR_HANDLE, subject);
    write_text(STD_ERROR_HANDLE, ": ");
    write_text(STD_ERROR_HANDLE, cause);
    write_text(STD_ERROR_HANDLE, "\n");
    ExitProcess(EXIT_BAD_INPUT);
}
