#include "emu/machine/inspect.h"

#include "emu/machine/internal.h"

#include <math.h>

enum {
    SIGN = 0x8000,
    TOP_EXPONENT = 0x7FFF,
    BIAS = 16383,
    FRACTION_BITS = 63
};

double machine_x87_register(const machine *guest, unsigned index)
{
    struct {
        uint64_t significand;
        uint16_t sign_and_exponent;
    } bits = {0};
    uc_reg_read(guest->engine, UC_X86_REG_ST0 + (int)index, &bits);
    const int exponent = bits.sign_and_exponent & TOP_EXPONENT;
    const double size = exponent == TOP_EXPONENT && bits.significand << 1 != 0
                            ? (double)NAN
                            : ldexp((double)bits.significand, exponent - BIAS - FRACTION_BITS);
    return bits.sign_and_exponent & SIGN ? -size : size;
}

uint32_t machine_thread_block(void)
{
    return THREAD_BLOCK;
}
