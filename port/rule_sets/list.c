#include "sets.h"

#include <string.h>

/* Ghosts never touch, and nothing hurts them. */
static const pod_rule_set ghost_rules = {.name = "ghost"};

/* clang-format off */
static const pod_rule_set *const sets[] = {
    &pod_pools_rule_set,
    &pod_boxes_rule_set,
    &pod_ram_rule_set,
    &ghost_rules,
};
/* clang-format on */

const pod_rule_set *pod_rule_set_at(size_t number)
{
    return number < sizeof sets / sizeof(const pod_rule_set *) ? sets[number] : NULL;
}

const pod_rule_set *pod_rule_set_named(const char *name)
{
    size_t number = 0;
    while (pod_rule_set_at(number) && strcmp(sets[number]->name, name) != 0) {
        number++;
    }
    return pod_rule_set_at(number);
}
