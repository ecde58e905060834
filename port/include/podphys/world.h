/* A world is what stays the same during a race: the level, and the rules. */
#ifndef PODPHYS_WORLD_H
#define PODPHYS_WORLD_H

#include "podphys/rules.h"
#include "podphys/state.h"

typedef struct pod_world pod_world;

/* Start from pod_default_world_def. */
typedef struct {
    const void *level; /* checked and copied; NULL for eight default cars and no track */
    size_t level_size;
    pod_rules rules;
} pod_world_def;

POD_API pod_world_def pod_default_world_def(void);

/* NULL, with the cause in `error`, if the level is not sound. */
POD_API pod_world *pod_world_create(const pod_world_def *def, pod_error *error);
POD_API void pod_world_destroy(pod_world *world); /* NULL is allowed */

/* The state at step 0. */
POD_API void pod_world_start(const pod_world *world, pod_state *state);

typedef enum {
    POD_EVENT_CONTACT,     /* `other` is the second car; `amount` the closing speed */
    POD_EVENT_WALL,        /* any closing touch, hard or not; `amount` is the closing speed */
    POD_EVENT_FLOOR,       /* the body met the road; `amount` is the closing speed */
    POD_EVENT_SOUND,       /* `amount` is the volume */
    POD_EVENT_DAMAGE,      /* `other` is the part; `amount` the health that it lost */
    POD_EVENT_PART_BROKEN, /* `other` is the part; `amount` its new stage */
    POD_EVENT_REPAIR,
    POD_EVENT_PUT_BACK,
    POD_EVENT_LAP,  /* `other` is the lap just ended, from 1; `amount` its time */
    POD_EVENT_HARM, /* under a rule set: `other` did it (or -1); `amount` is the 16.16 health lost
                     */
    POD_EVENT_OF_RULE_SET = 64, /* the first of a rule set's own, whose `amount` is always 16.16 */
} pod_event_kind;

typedef struct {
    pod_event_kind kind;
    int32_t car, other, amount;
    pod_vec point;  /* on the track: where it touched, or else the car's centre */
    pod_vec normal; /* of a touch: the way that `car` is pushed */
} pod_event;

enum {
    POD_MAX_EVENTS = 1024
};

/* What happened in a step, in order. */
typedef struct {
    uint32_t count;
    uint32_t dropped; /* for want of room */
    pod_event event[POD_MAX_EVENTS];
} pod_events;

/* The frame time for so many milliseconds, and the number of steps that it is cut into. */
POD_API pod_fixed pod_frame_time(int32_t milliseconds);
POD_API int32_t pod_frame_steps(const pod_world *world, pod_fixed frame_time);

/* One step, on the state's frame_time and inputs. It fills `events` anew, unless that is NULL.
 * It allocates nothing, and any number of threads may step their own states in one world. */
POD_API void pod_world_step(const pod_world *world, pod_state *state, pod_events *events);

#endif
