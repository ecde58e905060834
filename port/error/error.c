#include "error.h"

#include <stdarg.h>
#include <stdio.h>

bool pod_fail(pod_error *error, const char *format, ...)
{
    if (!error) {
        return false;
    }
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->text, sizeof error->text, format, arguments);
    va_end(arguments);
    return false;
}

bool pod_fail_memory(pod_error *error)
{
    return pod_fail(error, "level: out of memory");
}

bool pod_check_range(int64_t value, int64_t low, int64_t high, pod_error *error, const char *what,
                     ...)
{
    if (low <= value && value <= high) {
        return true;
    }
    char name[sizeof error->text];
    va_list arguments;
    va_start(arguments, what);
    vsnprintf(name, sizeof name, what, arguments);
    va_end(arguments);
    if (low == high) {
        return pod_fail(error, "%s is %lld, but must be %lld", name, (long long)value,
                        (long long)low);
    }
    return pod_fail(error, "%s is %lld, but must be %lld to %lld", name, (long long)value,
                    (long long)low, (long long)high);
}
