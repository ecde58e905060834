#include "tests/parsers/targets/json_edits.h"

#include <jansson.h>
#include <stdlib.h>

enum {
    SET_INTEGER,
    SET_HUGE_INTEGER,
    SET_LONG_TEXT,
    COPY_ANOTHER,
    REMOVE,
    EDIT_KINDS
};

enum {
    MOST_EDITS = 4, /* copies can double the size */
    LONGEST_TEXT = 5000,
};

typedef struct {
    json_t *parent, *value;
    const char *key; /* NULL in an array */
    size_t index;
} member;

typedef struct {
    member *items;
    size_t count;
} member_list;

static void list_children(json_t *parent, member_list *all)
{
    for (size_t i = 0; i < json_array_size(parent); i++) {
        *APPEND(all->items, all->count) = (member){parent, json_array_get(parent, i), NULL, i};
    }
    for (void *at = json_object_iter(parent); at; at = json_object_iter_next(parent, at)) {
        *APPEND(all->items, all->count) =
            (member){parent, json_object_iter_value(at), json_object_iter_key(at), 0};
    }
}

/* The shallowest come first, so that small numbers pick the header's own keys. */
static member_list list_members(json_t *root)
{
    member_list all = {0};
    list_children(root, &all);
    for (size_t i = 0; i < all.count; i++) {
        list_children(all.items[i].value, &all);
    }
    return all;
}

/* NULL to remove it. */
static json_t *new_value(const member_list *all, uint32_t kind, uint32_t number)
{
    switch (kind % EDIT_KINDS) {
    case SET_INTEGER:
        return json_integer((int32_t)number);
    case SET_HUGE_INTEGER:
        return json_integer((json_int_t)number << 31);
    case SET_LONG_TEXT:
        return json_sprintf("%0*d", (int)(number % LONGEST_TEXT), 1);
    case COPY_ANOTHER:
        return json_deep_copy(all->items[number % all->count].value);
    default:
        return NULL;
    }
}

static void replace(const member *old, json_t *value)
{
    if (old->key) {
        value ? json_object_set_new(old->parent, old->key, value)
              : json_object_del(old->parent, old->key);
    } else {
        value ? json_array_set_new(old->parent, old->index, value)
              : json_array_remove(old->parent, old->index);
    }
}

char *edit_json(const char *text, span edits)
{
    if (edits.size == 0) {
        return duplicate_text(text);
    }
    json_t *root = json_loads(text, 0, NULL);
    for (int i = 0; i < MOST_EDITS && edits.size > 0; i++) {
        const member_list all = list_members(root);
        const uint32_t which = next_number(&edits);
        const uint32_t kind = next_number(&edits);
        if (all.count > 0) {
            replace(&all.items[which % all.count], new_value(&all, kind, next_number(&edits)));
        }
        free(all.items);
    }
    char *edited = json_dumps(root, JSON_COMPACT);
    json_decref(root);
    return edited;
}
