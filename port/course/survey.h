/* Finds the road and the walls around a place, before there is a level to ask. */
#ifndef PODPHYS_COURSE_SURVEY_H
#define PODPHYS_COURSE_SURVEY_H

#include "../level/shapes.h"
#include "metres.h"
#include "podphys/course.h"

typedef struct {
    pod_road *roads;
    pod_wall *walls;
    int32_t *road_index, *wall_index;
} pod_survey;

/* Of the course's faces. False without memory. Close it even then. */
bool pod_survey_open(pod_survey *land, const pod_course *course);
void pod_survey_close(pod_survey *land);

/* Moves a place up or down to the nearest road within `reach`, and gives that road or NULL. */
const pod_road *pod_survey_settle(const pod_survey *land, metres *place, double reach);

/* How far the road goes on in a level direction from a place on it, without a wall. */
double pod_survey_room(const pod_survey *land, metres place, metres direction);

/* Settles a place, and faces it along the road's surface. False if there is no road. */
bool pod_survey_spot(const pod_survey *land, metres place, metres forward, pod_spot *spot);

#endif
