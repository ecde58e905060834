/* A profile, boiled down to what the logger needs. */
#ifndef EMU_INSTRUMENT_PLAN_H
#define EMU_INSTRUMENT_PLAN_H

#include "emu/instrument/table.h"
#include "emu/profile/profile.h"

typedef struct {
    table_area *areas;
    size_t area_count;
    table_hook *hooks;
    size_t hook_count;
    uint32_t fingerprint; /* the same for any two profiles that would give the same log */
} log_plan;

log_plan log_plan_make(const profile *parsed);
void log_plan_free(log_plan *plan);

#endif
