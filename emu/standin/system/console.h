/* What a C library would give: the command line, memory, files and printing. */
#ifndef STANDIN_CONSOLE_H
#define STANDIN_CONSOLE_H

#include "emu/standin/system/watcom.h"

typedef struct {
    const void *bytes;
    uint32_t size;
} File;

/* Cuts the next argument off a command line, in place. Quotes keep spaces. Null at the end. */
const char *take_argument(char **line);

/* These two end the program if they fail. Memory is zeroed, and lasts until the end. */
void *allocate(uint32_t size);
File read_whole_file(const char *path);

void print(const char *text);

/* Prints the text, and then the number in decimal. */
void print_number(const char *text, int32_t number);

/* Reports "standin: SUBJECT: CAUSE", and exits with status 2. */
_Noreturn void fail(const char *subject, const char *cause);

#endif
