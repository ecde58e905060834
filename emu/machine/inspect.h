/* What a tracer needs to know of the processor, beyond machine_register. */
#ifndef EMU_MACHINE_INSPECT_H
#define EMU_MACHINE_INSPECT_H

#include "emu/machine/machine.h"

/* st(index), rounded to a double. */
double machine_x87_register(const machine *guest, unsigned index);

/* The address of fs:[0]. */
uint32_t machine_thread_block(void);

#endif
