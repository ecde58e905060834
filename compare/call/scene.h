/* A running original for single calls: bare, over a snapshot, or at a moment of a trace. */
#ifndef COMPARE_CALL_SCENE_H
#define COMPARE_CALL_SCENE_H

#include "compare/check/pairing.h"
#include "compare/trace/trace.h"
#include "emu/original/tools.h"

typedef struct {
    program *source;
    original *guest;
    trace_reader *trace;       /* or NULL */
    const char *snapshot_path; /* or "" */
    pairing from_trace;
    uint32_t *words;
} scene;

/* Takes over the program. Either path may be NULL; a trace brings its own level or snapshot.
 * Close it also after a failure. */
run_status scene_open(scene *stage, program *source, const char *snapshot_path,
                      const char *trace_path, problem *why);
void scene_close(scene *stage);

/* Writes the trace's state after this step into the guest. */
bool scene_load_step(scene *stage, uint64_t number, problem *why);

/* These run the trace's steps or single calls, each from its own recorded state. */
run_status scene_run_steps(scene *stage, uint64_t first, uint64_t last, problem *why);
run_status scene_run_call(scene *stage, uint64_t number, problem *why);

/* Like original_name_address, and with the car in front: "car3.position.x". */
address_name scene_name_address(const scene *stage, uint32_t address);

#endif
