/* Plants faults that every race must miss, and that the fuzzer must find and shrink. */
#include "emu/base/memory.h"
#include "tests/mutants/launch.h"
#include "tests/mutants/port/fault.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    PATIENCE_SECONDS = 600,
    MOST_CHANGES = 6
};

static bool races_miss(const char *podcheck, const char *library)
{
    json_t *printed = launch_for_json_within(
        PATIENCE_SECONDS, ARGUMENTS(podcheck, "verify", "--port", library, "--json"));
    const json_t *races = json_object_get(printed, "races");
    bool missed = json_array_size(races) > 0;
    for (size_t i = 0; i < json_array_size(races); i++) {
        json_t *race = json_array_get(races, i);
        const bool is_kept_case = json_integer_value(json_object_get(race, "single_calls")) > 0;
        missed = missed && (is_kept_case || strcmp(text_member(race, "verdict"), "match") == 0);
    }
    json_decref(printed);
    return missed;
}

/* How many fields the finding changes, or -1 if there is none. */
static int32_t fuzz_for(const char *podcheck, const fault *planted, const char *library,
                        const char *folder, const char *cases)
{
    json_t *printed = launch_for_json_within(
        PATIENCE_SECONDS, ARGUMENTS(podcheck, "fuzz", planted->routine, "--port", library, "--seed",
                                    "1", "--cases", cases, "-o", folder, "--json"));
    json_t *first = json_array_get(json_object_get(printed, "findings"), 0);
    const bool diverged = strcmp(text_member(printed, "verdict"), "diverged") == 0;
    const int32_t changes =
        diverged ? (int32_t)json_array_size(json_object_get(first, "changes")) : -1;
    json_decref(printed);
    return changes;
}

static bool score(const char *podcheck, const fault *planted, const char *library,
                  const char *folder)
{
    static const char *const budgets[] = {"10,000", "100,000", "1,000,000"};
    printf("  %-26s %-12s ", planted->name, planted->routine);
    if (!races_miss(podcheck, library)) {
        printf("MISSED: a race already shows it\n");
        return false;
    }
    for (size_t i = 0; i < COUNT_OF(budgets); i++) {
        const int32_t changes = fuzz_for(podcheck, planted, library, folder, budgets[i]);
        if (changes >= 0) {
            printf("%12s %15d\n", budgets[i], changes);
            return changes <= MOST_CHANGES;
        }
    }
    printf("MISSED: not found\n");
    return false;
}

static bool try_all(const fault_list *list, const char *build, const char *unchanged,
                    const char *workshop, problem *why)
{
    char *podcheck = format_text("%s/podcheck", build);
    size_t found = 0;
    bool planted = true;
    printf("  %-26s %-12s %12s %15s\n", "fault", "routine", "cases within", "fields changed");
    for (size_t i = 0; planted && i < list->count; i++) {
        char *folder = format_text("%s/%s", workshop, list->faults[i].name);
        char *library = format_text("%s.so", folder);
        fflush(stdout);
        planted = fault_plant(&list->faults[i], unchanged, folder, library, why);
        found += planted && score(podcheck, &list->faults[i], library, folder);
        free(library);
        free(folder);
    }
    free(podcheck);
    return planted && (found == list->count || fail(why, "%zu missed", list->count - found));
}

int main(int count, char **arguments)
{
    problem why = {"give BUILD ARCHIVE FAULTS, or run 'make mutants-fuzz'"};
    fault_list list = {0};
    char *workshop = count == 4 && faults_read(arguments[3], &list, &why)
                         ? workshop_create(arguments[1], &why)
                         : NULL;
    const bool ok = workshop != NULL && try_all(&list, arguments[1], arguments[2], workshop, &why);
    if (!ok) {
        fprintf(stderr, "mutants: %s\n", why.text);
    }
    workshop_remove(workshop);
    faults_free(&list);
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
