#ifndef PODPHYS_LEVEL_STANDARD_MACROS_H
#define PODPHYS_LEVEL_STANDARD_MACROS_H

#include "podphys/level.h"

enum {
    SWAP_OPS = 5,
    STANDARD_OPS = POD_PARTS * (POD_STAGES - 1) * SWAP_OPS
};

void pod_standard_macros(pod_macro_op ops[STANDARD_OPS], int32_t first_macro[POD_PARTS]);

#endif
