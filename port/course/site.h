/* What the parts of pod_course_create share. Each part gives false after setting the error. */
#ifndef PODPHYS_COURSE_SITE_H
#define PODPHYS_COURSE_SITE_H

#include "../files/warnings.h"
#include "survey.h"

typedef struct {
    const pod_course_def *def;
    const pod_direction *direction;
    pod_course *course;
    pod_survey land;
    pod_warnings *warnings;
    pod_error *error;
} pod_site;

/* Zeroed, or NULL with the error set. */
void *pod_site_allocate(const pod_site *site, size_t count, size_t size);

bool pod_merge_faces(const pod_site *site);
bool pod_lay_route(const pod_site *site);
bool pod_lay_gates(const pod_site *site); /* and the spots that lead to them */
bool pod_lay_zones(const pod_site *site);

/* How many gates a lap is meant to pass. */
static inline size_t listed_gates(const pod_direction *direction)
{
    return direction->checkpoint_count > 0 ? direction->checkpoint_count : direction->gate_count;
}

/* Counts round and round the lap. */
static inline metres route_place(const pod_course *course, size_t number)
{
    return in_metres(course->route[number % course->route_count].position);
}

static inline metres route_heading(const pod_course *course, size_t number)
{
    return unit_of(way_to(route_place(course, number + course->route_count - 1),
                          route_place(course, number + 1)));
}

/* By its corners, so of either sign. */
static inline metres gate_normal(const pod_circuit_gate *gate)
{
    const pod_vec *corner = gate->corner;
    const metres first = in_metres(corner[0]);
    return unit_of(outer(way_to(first, in_metres(corner[1])), way_to(first, in_metres(corner[2]))));
}

#endif
