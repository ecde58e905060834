/* The swaps that a level has unless it brings its own (assumed): two for each part. */
#include "standard_macros.h"

enum {
    RIGHT_PAIR,
    LEFT_PAIR
};

/* A corner part hurts its own wheel, and a side part the pair on its side. */
static const pod_macro_op penalties[POD_PARTS] = {
    [POD_PART_REAR_RIGHT] = {POD_OP_WHEEL, POD_WHEEL_REAR_RIGHT, POD_NO_MACRO},
    [POD_PART_REAR_LEFT] = {POD_OP_WHEEL, POD_WHEEL_REAR_LEFT, POD_NO_MACRO},
    [POD_PART_SIDE_RIGHT] = {POD_OP_PAIR, RIGHT_PAIR, POD_NO_MACRO},
    [POD_PART_SIDE_LEFT] = {POD_OP_PAIR, LEFT_PAIR, POD_NO_MACRO},
    [POD_PART_FRONT_RIGHT] = {POD_OP_WHEEL, POD_WHEEL_FRONT_RIGHT, POD_NO_MACRO},
    [POD_PART_FRONT_LEFT] = {POD_OP_WHEEL, POD_WHEEL_FRONT_LEFT, POD_NO_MACRO},
};

static const pod_fixed health_share[POD_STAGES] = {POD_ONE, POD_ONE * 3 / 4, POD_ONE / 2};

/* The first operation of the chain that brings a part to a stage. */
static int32_t swap_to(int32_t part, int32_t stage)
{
    return stage < POD_STAGES ? (part * (POD_STAGES - 1) + stage - 1) * SWAP_OPS : POD_NO_MACRO;
}

static void write_swap(pod_macro_op *ops, int32_t part, int32_t stage)
{
    const int32_t at = swap_to(part, stage);
    ops[at] = (pod_macro_op){POD_OP_STAGE, stage, at + 1};
    ops[at + 1] = (pod_macro_op){POD_OP_BOX, stage, at + 2};
    ops[at + 2] = (pod_macro_op){POD_OP_HEALTH, health_share[stage], at + 3};
    ops[at + 3] = (pod_macro_op){POD_OP_NEXT, swap_to(part, stage + 1), at + 4};
    ops[at + 4] = penalties[part];
}

void pod_standard_macros(pod_macro_op ops[STANDARD_OPS], int32_t first_macro[POD_PARTS])
{
    for (int32_t part = 0; part < POD_PARTS; part++) {
        first_macro[part] = swap_to(part, POD_DAMAGED);
        write_swap(ops, part, POD_DAMAGED);
        write_swap(ops, part, POD_RUINED);
    }
}
