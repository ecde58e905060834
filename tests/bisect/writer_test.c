#include "tests/support/harness.h"
#include "tests/support/scratch.h"

#include <string.h>

static void the_screen_starts_with_the_write_of_the_first_wrong_word(void **state)
{
    (void)state;
    const char *flipped = flipped_trace("flipped.podtrace", shunt_trace(), 9, 1, "position.x");
    const run_result result = run_podcheck("bisect", flipped, "--no-reproducer");
    assert_status(result, 1);
    assert_contains(result.out, "most suspect first:\n  wrote ");
    const char *row = strstr(result.out, "\n  wrote ") + 1;
    const char *word = strstr(row, "car1.position.x");
    assert_non_null(word);
    assert_true(word < strchr(row, '\n'));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_screen_starts_with_the_write_of_the_first_wrong_word),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
