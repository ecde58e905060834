/* Lap gates, in the order that the route meets them from the grid, and the put-back spots. */
#include "site.h"

#include <stdlib.h>

#define MARGIN 15.0 /* beyond a gate's corners, so that a car in the air passes too */

enum {
    RUN_UP_POINTS = 10 /* a car that is put back nearer to a gap would fall in again */
};

typedef struct {
    size_t step; /* of the route, counted from pole position, in which it is crossed */
    size_t number;
    pod_gate gate;
} crossing;

static size_t nearest_point(const pod_course *course, metres place)
{
    size_t nearest = 0;
    for (size_t i = 1; i < course->route_count; i++) {
        if (apart(route_place(course, i), place) < apart(route_place(course, nearest), place)) {
            nearest = i;
        }
    }
    return nearest;
}

/* False if the route passes it by. */
static bool find_crossing(const pod_site *site, size_t pole, size_t number, crossing *found)
{
    const pod_course *course = site->course;
    const pod_circuit_gate *gate = &site->direction->gates[number];
    const metres centre = middle_of(gate->corner);
    const metres normal = gate_normal(gate);
    const double radius = apart(centre, in_metres(gate->corner[0]));
    double nearest = radius + 3;
    bool is_crossed = false;
    metres to = way_to(centre, route_place(course, pole));
    for (size_t step = 0; step < course->route_count; step++) {
        const metres from = to;
        to = way_to(centre, route_place(course, pole + step + 1));
        const bool is_behind = inner(from, normal) < 0;
        if (is_behind != (inner(to, normal) < 0) && size_of(from) < nearest) {
            const metres onwards = is_behind ? normal : way_to(normal, (metres){0, 0, 0});
            nearest = size_of(from);
            is_crossed = true;
            *found = (crossing){step,
                                number,
                                {.centre = in_fixed(centre),
                                 .normal = in_fixed(onwards),
                                 .radius = pod_fixed_from_double(radius + MARGIN)}};
        }
    }
    return is_crossed;
}

static int compare_crossings(const void *first, const void *second)
{
    const crossing *a = first;
    const crossing *b = second;
    if (a->step != b->step) {
        return a->step < b->step ? -1 : 1;
    }
    return (a->number > b->number) - (a->number < b->number);
}

static crossing line_across(const pod_course *course, size_t pole, size_t step)
{
    const pod_course_point *point = &course->route[(pole + step + 1) % course->route_count];
    return (crossing){.step = step,
                      .gate = {.centre = point->position,
                               .normal = in_fixed(route_heading(course, pole + step + 1)),
                               .radius = point->half_width + pod_fixed_from_double(MARGIN)}};
}

static size_t listed_gates(const pod_direction *direction)
{
    return direction->checkpoint_count > 0 ? direction->checkpoint_count : direction->gate_count;
}

/* Gives their number. A car passes one gate a step, so of those that stand together one is kept. */
static size_t list_crossings(const pod_site *site, size_t pole, crossing *list)
{
    const pod_direction *direction = site->direction;
    size_t count = 0;
    for (size_t i = 0; i < listed_gates(direction); i++) {
        const size_t number = direction->checkpoint_count > 0 ? direction->checkpoints[i] : i;
        if (find_crossing(site, pole, number, &list[count])) {
            count++;
        } else {
            pod_warn(site->warnings,
                     "gate %zu: the route does not go through it, so a lap does not need it",
                     number);
        }
    }
    if (count == 0) {
        pod_warn(site->warnings,
                 "gates: none is usable, so laps are counted just ahead of pole position");
        list[0] = line_across(site->course, pole, 1);
        list[1] = line_across(site->course, pole, 1 + site->course->route_count / 2);
        return 2;
    }
    qsort(list, count, sizeof *list, compare_crossings);
    size_t kept = 1;
    for (size_t i = 1; i < count; i++) {
        if (list[i].step > list[kept - 1].step + 2) {
            list[kept++] = list[i];
        }
    }
    return kept;
}

static bool is_safe(const pod_course *course, size_t number)
{
    for (size_t i = 0; i <= RUN_UP_POINTS + 1; i++) {
        if (!course->route[(number + course->route_count + i - 1) % course->route_count]
                 .over_road) {
            return false;
        }
    }
    return true;
}

/* Its spots are the route's points from `first` up to, and without, `end`. */
static void add_gate(const pod_site *site, pod_gate gate, size_t first, size_t end)
{
    pod_course *course = site->course;
    gate.first_spot = (int32_t)course->spot_count;
    for (size_t i = first; i < end; i++) {
        if (is_safe(course, i) &&
            pod_survey_spot(&site->land, route_place(course, i), route_heading(course, i),
                            &course->spots[course->spot_count])) {
            course->spot_count++;
        }
    }
    if (gate.first_spot > 0 && gate.first_spot == (int32_t)course->spot_count) {
        gate.first_spot--;
    }
    gate.spot_count = (int32_t)course->spot_count - gate.first_spot;
    course->gates[course->gate_count++] = gate;
}

bool pod_lay_gates(const pod_site *site)
{
    pod_course *course = site->course;
    const size_t listed = listed_gates(site->direction);
    if (!pod_check_range((int64_t)listed, 0, POD_MAX_GATES, site->error, "gates: their number")) {
        return false;
    }
    crossing *list = pod_site_allocate(site, listed + 2, sizeof *list);
    course->gates = pod_site_allocate(site, listed + 2, sizeof *course->gates);
    course->spots = pod_site_allocate(site, course->route_count, sizeof *course->spots);
    const bool has_room = list && course->gates && course->spots;
    if (has_room) {
        /* One point back, in case the nearest is already over the line. */
        const size_t pole =
            nearest_point(course, in_metres(course->starts[0].position)) + course->route_count - 1;
        const size_t count = list_crossings(site, pole, list);
        size_t first = pole + list[count - 1].step + 1;
        for (size_t i = 0; i < count; i++) {
            const size_t end = pole + course->route_count + list[i].step;
            add_gate(site, list[i].gate, first, end);
            first = end + 1;
        }
    }
    free(list);
    return has_room;
}
