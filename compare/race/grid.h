/* Builds a car from its plan, and stands it where it starts. */
#ifndef COMPARE_RACE_GRID_H
#define COMPARE_RACE_GRID_H

#include "compare/race/ribbon.h"

bool grid_make_car(const char *path, const ribbon *road, const car_plan *plan, pod_car *car,
                   problem *why);

#endif
