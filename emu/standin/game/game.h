/* The game around the physics. */
#ifndef STANDIN_GAME_H
#define STANDIN_GAME_H

#include "emu/standin/physics/routines.h"

/* Runs first, under control word 0x037F. */
void start_up(void) WATCOM(start_up);

/* Brings the race to step 0, or gives 0 and changes nothing if the level is refused. The block must
 * stay where it is for as long as the race runs. */
int32_t load_level(const Level *level, uint32_t size) WATCOM(load_level);

/* Why a block of `size` bytes is not a sound level, or null if it is one. */
const char *level_fault(const Level *level, uint32_t size);

/* Runs between steps. */
void display_update(void) WATCOM(display_update);

#endif
