/* The drivers' route: a smooth, closed line through the file's points, with the room beside it. */
#include "site.h"

#include <stdlib.h>

#define SPACING 3.0
#define LEAST_SPACING 1.5 /* lanes may share their ends, and nearer points make false bends */
#define REACH 4.0         /* from a point to its road */
#define LEAST_HALF_WIDTH 1.5

enum {
    MOST_POINTS = 300000
};

typedef struct {
    metres *points;
    size_t count;
    bool met_limit; /* a route was passed over for its length */
} outline;

static void add_point(outline *line, metres point)
{
    if (line->count == 0 || apart(line->points[line->count - 1], point) >= LEAST_SPACING) {
        line->points[line->count++] = point;
    }
}

static void close_outline(outline *line)
{
    while (line->count > 1 &&
           apart(line->points[line->count - 1], line->points[0]) < LEAST_SPACING) {
        line->count--;
    }
}

/* False if it is no loop, or too long to hold. */
static bool trace_route(const pod_route *route, outline *line)
{
    size_t points = 0;
    line->count = 0;
    for (size_t i = 0; i < route->lap_count; i++) {
        const pod_lane *lane = &route->lanes[route->lap[i]];
        points += lane->point_count;
        if (points > MOST_POINTS) {
            line->met_limit = true;
            return false;
        }
        for (size_t k = 0; k < lane->point_count; k++) {
            add_point(line, in_metres(route->points[lane->first_point + k]));
        }
    }
    close_outline(line);
    return line->count >= 3;
}

/* Gives the difficulty that was taken: the one wanted, or else the next that has a route, or -1. */
static int32_t trace_any(const pod_direction *direction, int32_t wanted, outline *line)
{
    for (int32_t i = 0; i < POD_DIFFICULTIES; i++) {
        const int32_t difficulty = (wanted + POD_DIFFICULTIES - i) % POD_DIFFICULTIES;
        if (trace_route(&direction->route[difficulty], line)) {
            return difficulty;
        }
    }
    return -1;
}

static void turn_round(outline *line)
{
    for (size_t i = 0; i < line->count / 2; i++) {
        const metres point = line->points[i];
        line->points[i] = line->points[line->count - 1 - i];
        line->points[line->count - 1 - i] = point;
    }
}

static bool choose_outline(const pod_site *site, outline *line)
{
    static const char *const names[] = {"easy", "medium", "hard"};
    const int32_t wanted = site->def->difficulty;
    const int32_t taken = trace_any(site->direction, wanted, line);
    if (taken >= 0) {
        if (taken != wanted) {
            pod_warn(site->warnings, "routes: there is no usable %s one, so the %s one is driven",
                     names[wanted], names[taken]);
        }
        return true;
    }
    const int32_t opposite = POD_DIRECTIONS - 1 - site->def->direction;
    if (trace_any(&site->def->circuit->direction[opposite], wanted, line) < 0) {
        return pod_fail(site->error, "routes: neither direction has one that makes a lap%s",
                        line->met_limit ? " within the limit of 300,000 points" : "");
    }
    turn_round(line);
    pod_warn(site->warnings, "routes: this direction has none, so the other's is driven backwards");
    return true;
}

static metres point_at(const outline *line, size_t number)
{
    return line->points[number % line->count];
}

/* Leans to the shorter side, as a circle through the three points does. */
static metres tangent_at(const outline *line, size_t number)
{
    const metres in = way_to(point_at(line, number + line->count - 1), point_at(line, number));
    const metres out = way_to(point_at(line, number), point_at(line, number + 1));
    return unit_of(moved(out, in, inner(out, out) / inner(in, in)));
}

/* A cubic Hermite curve, at a share `t` of the way to the next point. */
static metres curve_at(const outline *line, size_t number, double t)
{
    const metres from = point_at(line, number);
    const metres way = way_to(from, point_at(line, number + 1));
    const double swing = size_of(way) * t * (1 - t);
    const metres eased = moved(from, way, t * t * (3 - 2 * t));
    return moved(moved(eased, tangent_at(line, number), swing * (1 - t)),
                 tangent_at(line, number + 1), -swing * t);
}

static size_t steps_after(const outline *line, size_t number)
{
    return (size_t)ceil(apart(point_at(line, number), point_at(line, number + 1)) / SPACING);
}

static bool smooth(const pod_site *site, const outline *line)
{
    pod_course *course = site->course;
    size_t total = 0;
    for (size_t i = 0; i < line->count; i++) {
        total += steps_after(line, i);
        if (total > MOST_POINTS) {
            return pod_fail(site->error,
                            "routes: the lap needs more than 300,000 points 3 m apart");
        }
    }
    course->route = pod_site_allocate(site, total, sizeof *course->route);
    for (size_t i = 0; course->route && i < line->count; i++) {
        const size_t steps = steps_after(line, i);
        for (size_t step = 0; step < steps; step++) {
            course->route[course->route_count++].position =
                in_fixed(curve_at(line, i, (double)step / (double)steps));
        }
    }
    return course->route != NULL;
}

static void measure(const pod_site *site, size_t number)
{
    metres place = route_place(site->course, number);
    const metres left = left_of(route_heading(site->course, number));
    const pod_road *road = pod_survey_settle(&site->land, &place, REACH);
    const double room = fmin(pod_survey_room(&site->land, place, left),
                             pod_survey_room(&site->land, place, (metres){-left.x, -left.y, 0}));
    site->course->route[number] = (pod_course_point){
        .position = in_fixed(place),
        .half_width = pod_fixed_from_double(fmax(room, LEAST_HALF_WIDTH)),
        .slipperiness = road ? road->slipperiness : 0,
        .over_road = road != NULL,
    };
}

bool pod_lay_route(const pod_site *site)
{
    outline line = {.points = pod_site_allocate(site, MOST_POINTS, sizeof *line.points)};
    const bool laid = line.points && choose_outline(site, &line) && smooth(site, &line);
    free(line.points);
    for (size_t i = 0; laid && i < site->course->route_count; i++) {
        measure(site, i);
    }
    return laid;
}
