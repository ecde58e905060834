#include "emu/standin/physics/state.h"

IN_BSS Car cars[MAX_CARS];
fixed frame_time, step_time, race_clock;
uint8_t damage_mode;
int16_t laps;
int32_t box_test_count, contact_count;

int32_t car_count;
const Level *track;
Macro *macros;
uint32_t macro_count;
