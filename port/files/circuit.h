/* The parts of a circuit file. Each reader replaces what an earlier attempt left in its result. */
#ifndef PODPHYS_FILES_CIRCUIT_H
#define PODPHYS_FILES_CIRCUIT_H

#include "cursor.h"

/* What each type of event does to damage. */
typedef struct {
    uint8_t *effect; /* a pod_gate_effect */
    size_t count;
} pod_event_types;

void pod_read_event_types(pod_cursor *in, pod_event_types *types);

/* From the macros to the sectors. */
void pod_read_geometry(pod_cursor *in, pod_circuit *circuit);

/* From the visibility lists to the animated textures. */
void pod_skip_decorations(pod_cursor *in, size_t sectors, bool arcade);

void pod_read_repair_zones(pod_cursor *in, pod_circuit *circuit);

/* Its gates, start places and easy route. `side` is POD_FORWARD or POD_REVERSE. */
void pod_read_direction(pod_cursor *in, const pod_event_types *types, size_t side,
                        pod_direction *direction);
void pod_clear_direction(pod_direction *direction);

void pod_read_route(pod_cursor *in, size_t side, size_t difficulty, pod_route *route);
void pod_clear_route(pod_route *route);

#endif
