/* Division, lengths and changes of frame. */
#include "emu/standin/physics/vector.h"

enum {
    ROOT_COUNT = 24576
};

fixed square_root(int32_t whole) WATCOM(square_root);

static IN_BSS uint32_t root_table[ROOT_COUNT];

fixed over(fixed a, fixed b)
{
    if (b == 0) {
        return 0;
    }
    const uint64_t dividend = (uint64_t)(uint32_t)magnitude(a) << 16;
    const uint32_t divisor = (uint32_t)magnitude(b);
    fixed quotient = INT32_MAX;
    if (dividend >> 31 < divisor) { /* the quotient fits, so the instruction cannot fault */
        uint32_t high = (uint32_t)(dividend >> 32);
        __asm__ volatile("divl %3"
                         : "=a"(quotient), "+d"(high)
                         : "0"((uint32_t)dividend), "r"(divisor)
                         : "cc");
    }
    return (a ^ b) < 0 ? -quotient : quotient;
}

void fill_root_table(void)
{
    for (int32_t j = 0; j < ROOT_COUNT; j++) {
        root_table[j] = (uint32_t)square_root(j);
    }
}

fixed length(const Vector *v)
{
    uint64_t square = 0;
    for (int k = 0; k < 3; k++) {
        square += (uint64_t)((int64_t)v->at[k] * v->at[k]);
    }
    int halvings = 0;
    for (; square >= ROOT_COUNT; square >>= 2) {
        halvings++;
    }
    const uint64_t root = ((uint64_t)root_table[square] << halvings) >> 16;
    return root > INT32_MAX ? INT32_MAX : (fixed)root;
}

Vector to_world(const Axes *axes, const Vector *v)
{
    Vector sum = scale(&axes->forward, v->x);
    add_scaled(&sum, &axes->left, v->y);
    add_scaled(&sum, &axes->up, v->z);
    return sum;
}

Vector to_local(const Axes *axes, const Vector *v)
{
    Vector local;
    for (int k = 0; k < 3; k++) {
        local.at[k] = dot(v, &axes->at[k]);
    }
    return local;
}

fixed reach(const Axes *axes, const Box *box, const Vector *direction)
{
    fixed sum = 0;
    for (int k = 0; k < 3; k++) {
        sum += times(magnitude(dot(&axes->at[k], direction)), box->half.at[k]);
    }
    return sum;
}
