/* With compare/port/builtin/ and a copy of port/, this makes a --port library. */
#include "compare/port/builtin/builtin.h"

const podcheck_table *podcheck_port(void)
{
    return builtin_table();
}
