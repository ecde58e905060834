/* Sorts a circuit's faces, stands its start places on the road, and has the rest laid out. */
#include "site.h"

#include <stdlib.h>

pod_course_def pod_default_course_def(void)
{
    return (pod_course_def){.direction = POD_FORWARD, .difficulty = POD_EASY};
}

void *pod_site_allocate(const pod_site *site, size_t count, size_t size)
{
    void *items = calloc(count + 1, size);
    if (!items) {
        pod_fail_memory(site->error);
    }
    return items;
}

/* A level's limits are applied before merging, which takes seconds at that size. */
static bool check_counts(const pod_site *site)
{
    const pod_circuit *circuit = site->def->circuit;
    int64_t triangles = 0;
    int64_t walls = 0;
    for (size_t i = 0; i < circuit->face_count; i++) {
        const pod_circuit_face *face = &circuit->faces[i];
        if (face->is_road) {
            triangles += face->shape.corner_count == 4 ? 2 : 1;
        }
        walls += face->is_wall;
    }
    return pod_check_range(triangles, 0, POD_MAX_FACES, site->error,
                           "sectors: the number of road triangles") &&
           pod_check_range(walls, 0, POD_MAX_FACES, site->error, "sectors: the number of walls") &&
           pod_check_range((int64_t)listed_gates(site->direction), 0, POD_MAX_GATES, site->error,
                           "gates: their number");
}

static bool sort_faces(const pod_site *site)
{
    const pod_circuit *circuit = site->def->circuit;
    pod_course *course = site->course;
    course->roads = pod_site_allocate(site, circuit->face_count, sizeof *course->roads);
    course->walls = pod_site_allocate(site, circuit->face_count, sizeof *course->walls);
    if (!course->roads || !course->walls) {
        return false;
    }
    for (size_t i = 0; i < circuit->face_count; i++) {
        const pod_circuit_face *face = &circuit->faces[i];
        if (!pod_check_face(&face->shape, "face", i, site->error)) {
            return false;
        }
        if (face->is_road) {
            course->roads[course->road_count++] = face->shape;
        }
        if (face->is_wall) {
            course->walls[course->wall_count++] = face->shape;
        }
    }
    return course->road_count > 0 || pod_fail(site->error, "sectors: no face is marked as road");
}

static bool lay_starts(const pod_site *site)
{
    pod_course *course = site->course;
    course->start_count = site->direction->start_place_count;
    course->starts = pod_site_allocate(site, course->start_count, sizeof *course->starts);
    for (size_t i = 0; course->starts && i < course->start_count; i++) {
        const pod_start_place *place = &site->direction->start_places[i];
        if (!pod_survey_spot(&site->land, in_metres(place->position), in_metres(place->x_axis),
                             &course->starts[i])) {
            pod_warn(site->warnings, "start place %zu: there is no road under it", i);
        }
    }
    return course->starts != NULL;
}

static bool check_def(const pod_course_def *def, pod_error *error)
{
    if (!def->circuit) {
        return pod_fail(error, "course: circuit is NULL");
    }
    if (!pod_check_range(def->direction, 0, POD_DIRECTIONS - 1, error, "course: direction") ||
        !pod_check_range(def->difficulty, 0, POD_DIFFICULTIES - 1, error, "course: difficulty")) {
        return false;
    }
    return def->circuit->direction[def->direction].start_place_count > 0 ||
           pod_fail(error, "the circuit has no %s direction: it gives no start places for one",
                    def->direction == POD_FORWARD ? "forward" : "reverse");
}

pod_course *pod_course_create(const pod_course_def *def, pod_warnings *warnings, pod_error *error)
{
    if (!check_def(def, error)) {
        return NULL;
    }
    pod_site site = {.def = def,
                     .direction = &def->circuit->direction[def->direction],
                     .warnings = warnings,
                     .error = error};
    site.course = pod_site_allocate(&site, 1, sizeof *site.course);
    const bool made =
        site.course && check_counts(&site) && sort_faces(&site) && pod_merge_faces(&site) &&
        (pod_survey_open(&site.land, site.course) || pod_fail_memory(error)) && lay_starts(&site) &&
        pod_lay_route(&site) && pod_lay_gates(&site) && pod_lay_zones(&site);
    pod_survey_close(&site.land);
    if (!made) {
        pod_course_free(site.course);
        return NULL;
    }
    return site.course;
}

void pod_course_free(pod_course *course)
{
    if (course) {
        free(course->roads);
        free(course->walls);
        free(course->gates);
        free(course->spots);
        free(course->zones);
        free(course->starts);
        free(course->route);
        free(course);
    }
}

void pod_course_fill_level(const pod_course *course, pod_level_def *def)
{
    def->roads = course->roads;
    def->road_count = course->road_count;
    def->walls = course->walls;
    def->wall_count = course->wall_count;
    def->gates = course->gates;
    def->gate_count = course->gate_count;
    def->spots = course->spots;
    def->spot_count = course->spot_count;
    def->zones = course->zones;
    def->zone_count = course->zone_count;
}
