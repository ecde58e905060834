/* The `ram` rule set: damagers hurt the targets that come within their radius. Each car is both,
 * and each of the level's mines is a damager. notes/rules-ram.md says what is assumed. */
#ifndef PODPHYS_RAM_H
#define PODPHYS_RAM_H

#include "podphys/level.h"
#include "podphys/rule_set.h"

enum {
    POD_RAM_PLAYER = 0, /* the default tag; any other number is a tag too */
    POD_RAM_FULL_HEALTH = 100 * POD_ONE,

    /* Damagers are numbered: the cars, and then the mines in the level's order. */
    POD_RAM_FIRST_MINE = POD_MAX_CARS,
    POD_RAM_DAMAGERS = POD_RAM_FIRST_MINE + POD_MAX_MINES,
    POD_RAM_EVERYONE = -1,
};

/* Why there is no hit. The first that holds is given, and only APART counts as not touching. */
typedef enum {
    POD_RAM_APART,
    POD_RAM_SPENT,
    POD_RAM_COOLING_DOWN,
    POD_RAM_TOO_SLOW,
    POD_RAM_NOT_BLOCKED,
} pod_ram_block;

/* In each, `car` is the target and `other` the damager's number. Lost health is POD_EVENT_HARM. */
enum {
    /* `amount` is the closing speed, `normal.x` the damage and `normal.y` the self damage. */
    POD_RAM_EVENT_LANDED = POD_EVENT_OF_RULE_SET,
    POD_RAM_EVENT_SPENT,   /* that was the damager's last hit */
    POD_RAM_EVENT_OUT,     /* `car` lost the last of its health, perhaps to itself */
    POD_RAM_EVENT_BLOCKED, /* they touch; `amount` is their new pod_ram_block x POD_ONE */
};

/* How a damager hurts. */
typedef struct {
    int32_t target_tag;
    pod_fixed damage;
    pod_fixed radius;       /* centre to centre, on the ground plane */
    pod_fixed repeat_delay; /* for each target */
    pod_fixed min_closing_speed;
    pod_fixed speed_scaling; /* damage for each m/s above the minimum */
    int32_t most_hits;       /* on all targets together; 0 for no limit */
    pod_fixed self_damage;
} pod_ram_settings;

/* What a damager remembers. All zeros is a new one. */
typedef struct {
    int32_t hits;
    pod_fixed delay[POD_MAX_CARS]; /* seconds until it can hit each car again */
    int32_t block[POD_MAX_CARS];   /* the last step's pod_ram_block for each car */
} pod_ram_damager;

/* A body's last position, and its velocity from the last two. All zeros is one not yet seen. */
typedef struct {
    int32_t seen;
    pod_point position, velocity;
} pod_ram_motion;

typedef struct {
    pod_ram_settings settings;
    int32_t tag;
    pod_fixed invulnerable_time; /* after a hit */

    pod_fixed health; /* out of play at 0 */
    pod_fixed invulnerable_left;
    int32_t put_backs; /* the car's count when it was last seen */
    pod_ram_motion motion;
} pod_ram_car;

/* The `own` of pod_rule_set_named("ram"). */
typedef struct {
    int32_t solid;         /* a setting: 1 if the cars also bounce off each other, as POD's do */
    pod_ram_settings mine; /* of every mine; but a prop's own radius counts if it is above 0 */
    pod_ram_car car[POD_MAX_CARS];
    pod_ram_damager damager[POD_RAM_DAMAGERS];
} pod_ram_state;

/* The rules one by one, which need no world. Any values are safe. `offset` is the target's position
 * less the damager's, and `velocity` the damager's less the target's. */

POD_API pod_ram_settings pod_ram_default_settings(void);

/* Notes where a body is, so many seconds after the last call. One first seen counts as parked. */
POD_API void pod_ram_observe(pod_ram_motion *motion, pod_point position, pod_fixed seconds);

/* Below 0 if they are parting, and 0 if they are in the same place. */
POD_API pod_fixed pod_ram_closing_speed(pod_point offset, pod_point velocity);

/* For a damager that has made `hits` hits, and has `delay` seconds left to wait for this target. */
POD_API pod_ram_block pod_ram_blocked_by(const pod_ram_settings *settings, int32_t hits,
                                         pod_fixed delay, pod_point offset, pod_fixed closing);

POD_API bool pod_ram_is_spent(const pod_ram_settings *settings, int32_t hits);
POD_API pod_fixed pod_ram_damage(const pod_ram_settings *settings, pod_fixed closing);

/* Clears the counts and delays of one damager, or of POD_RAM_EVERYONE. Other numbers do nothing. */
POD_API void pod_ram_reset(pod_ram_state *ram, int32_t damager);

#endif
