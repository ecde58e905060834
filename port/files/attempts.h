/* Finds the variant, and the reading of each disputed point, under which a file makes sense. */
#ifndef PODPHYS_FILES_ATTEMPTS_H
#define PODPHYS_FILES_ATTEMPTS_H

#include "cursor.h"

/* Reads a part into `result`, replacing what an earlier attempt left there. Says whether the part
 * ended where it should. */
typedef bool pod_part_reader(pod_cursor *in, void *result);

/* Keeps the first reading that ends where it should; else the first that parses; else the failure
 * that came furthest. Says whether it was the first kind. */
bool pod_try_readings(pod_cursor *in, pod_part_reader *read, void *result);

typedef enum {
    POD_FIT_NONE,
    POD_FIT_PARTLY, /* enough was read to make the variant likely */
    POD_FIT_WHOLLY
} pod_fit_kind;

typedef struct {
    pod_fit_kind kind;
    size_t reach; /* the position of the first trouble */
} pod_fit;

typedef pod_fit pod_file_reader(pod_cursor *in, void *result);

/* Reads as the `stated` variant, and as the others if that does not fit. Leaves `in` and `result`
 * as the best of them did. */
void pod_try_variants(pod_cursor *in, const pod_contents *contents, int32_t stated,
                      pod_file_reader *read, void *result);

/* Hands the cursor's error or its warnings to the caller. */
bool pod_hand_over(const pod_cursor *in, pod_warnings *warnings, pod_error *error);

#endif
