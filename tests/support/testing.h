/* cmocka, after the headers that it needs, and what most tests want beside it. */
#ifndef TESTS_SUPPORT_TESTING_H
#define TESTS_SUPPORT_TESTING_H

#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* cmocka's fail() would clash with ours, whichever comes first. Tests use fail_msg. */
#undef fail
#include <cmocka.h>
#undef fail
#undef fail_msg

#include "emu/base/problem.h"
#ifndef fail
#define fail(...) (problem_set(__VA_ARGS__), false)
#endif

_Noreturn void fail_test_at(const char *file, int line, const char *format, ...) PRINTF_LIKE(3);
#define fail_msg(...) fail_test_at(__FILE__, __LINE__, __VA_ARGS__)

/* cmocka does not declare that a failed assertion never returns, which misleads the analyzer. */
#undef assert_true
#undef assert_non_null
#define assert_true(condition) ((condition) ? (void)0 : fail_msg("%s is false", #condition))
#define assert_non_null(pointer) ((pointer) ? (void)0 : fail_msg("%s is NULL", #pointer))

/* For a call that explains its failure in the problem `why`. */
#define assert_ok(call, why) ((call) ? (void)0 : fail_msg("%s: %s", #call, (why).text))

void check_contains(const char *text, const char *part, bool expected, const char *file, int line);
#define assert_contains(text, part) check_contains(text, part, true, __FILE__, __LINE__)
#define assert_lacks(text, part) check_contains(text, part, false, __FILE__, __LINE__)

/* Keeps allocated memory until the test program ends, and frees it then. */
void *keep_until_exit(void *memory);

/* A file in the build folder, which is $PODCHECK_BUILD or "build". Not to be freed. */
const char *built_path(const char *name);

#endif
