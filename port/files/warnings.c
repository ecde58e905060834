#include "warnings.h"

#include <stdarg.h>
#include <stdio.h>

void pod_warn(pod_warnings *to, const char *format, ...)
{
    const uint32_t number = to ? to->count++ : POD_MAX_WARNINGS;
    if (number < POD_MAX_WARNINGS) {
        va_list arguments;
        va_start(arguments, format);
        vsnprintf(to->warning[number].text, sizeof to->warning[number].text, format, arguments);
        va_end(arguments);
    }
}

void pod_add_warnings(pod_warnings *to, const pod_warnings *from)
{
    for (uint32_t i = 0; i < from->count; i++) {
        /* Once `from` has overflowed, `to` is full and only counts. */
        pod_warn(to, "%s", from->warning[i % POD_MAX_WARNINGS].text);
    }
}
