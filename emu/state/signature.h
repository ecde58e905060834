/* What a routine takes and gives, free of addresses and of any calling convention. As text:
 *
 *     int box_test(car a, car b, out fixed[7] touch)
 *     bits crc32(bits crc, byte[length] data, int length)
 *     int compress(byte[*room] packed, int[1] room, byte[length] data, int length)
 */
#ifndef EMU_STATE_SIGNATURE_H
#define EMU_STATE_SIGNATURE_H

#include "emu/state/layout.h"

enum {
    SIGNATURE_MAX_ARGS = 16,
    SIGNATURE_NAME_SIZE = 64,
    CALL_MAX_BUFFER_BYTES = 8 << 20,
};

typedef enum {
    ARG_VALUE,  /* int, fixed, bits or float */
    ARG_CAR,    /* a car's address in the original, and its number everywhere else */
    ARG_BUFFER, /* an address in the original, and the bytes behind it everywhere else */
} arg_kind;

typedef enum {
    LENGTH_CONSTANT,   /* [7] */
    LENGTH_IN_VALUE,   /* [length]: another argument's value */
    LENGTH_IN_POINTEE, /* [*room]: the first word of another buffer, on entry */
} length_kind;

typedef struct {
    char name[SIGNATURE_NAME_SIZE];
    arg_kind kind;
    word_unit unit;    /* of the value, or of a buffer's items */
    uint8_t item_size; /* of a buffer: 1 or 4 */
    bool is_output;    /* a buffer whose contents on entry mean nothing */
    length_kind length_from;
    uint32_t length; /* in items, or the number of the argument that holds it */
} parameter;

typedef struct {
    char name[SIGNATURE_NAME_SIZE];
    bool has_result;
    word_unit result_unit;
    uint32_t parameter_count;
    parameter parameters[SIGNATURE_MAX_ARGS];
} signature;

bool signature_parse(const char *text, signature *parsed, problem *why);
char *signature_text(const signature *routine); /* the caller frees it */

/* Whether arguments for one can be handed to the other. Names and units may differ. */
bool signature_compatible(const signature *a, const signature *b);

/* Fails, with both signatures, if two sides mean different routines by one name. */
bool signatures_fit(const signature *a, const char *a_owner, const signature *b,
                    const char *b_owner, problem *why);

#endif
