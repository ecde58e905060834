/* Run by the build, and not installed. */
#include "compare/cli/commands.h"
#include "compare/cli/manual/manual.h"

#include <string.h>

int main(int argc, char **argv)
{
    if (argc == 2 && strcmp(argv[1], "page") == 0) {
        manual_write_page(all_commands, stdout);
    } else if (argc == 2 && strcmp(argv[1], "completion") == 0) {
        manual_write_completion(all_commands, stdout);
    } else {
        fputs("Usage: write-manual page|completion\n", stderr);
        return STATUS_BAD_INPUT;
    }
    return fflush(stdout) == 0 && !ferror(stdout) ? STATUS_OK : STATUS_BAD_INPUT;
}
