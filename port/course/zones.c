/* Repair zones, and the zones that stand for damage-off and damage-on gates. */
#include "site.h"

#define FOOTING 1.0      /* by which a zone reaches below its corners */
#define LEAST_HEIGHT 2.0 /* so that a car's centre is inside */
#define GATE_DEPTH 8.0   /* more than the fastest car goes in the longest step */

static pod_zone zone_over(int32_t kind, const pod_vec corner[4], double height)
{
    pod_zone zone = {.kind = kind};
    double low = HUGE_VAL;
    double high = -HUGE_VAL;
    for (int k = 0; k < 4; k++) {
        zone.corner[k] = (pod_point){corner[k].x, corner[k].y};
        low = fmin(low, pod_fixed_to_double(corner[k].z));
        high = fmax(high, pod_fixed_to_double(corner[k].z));
    }
    zone.bottom = pod_fixed_from_double(low - FOOTING);
    zone.top = pod_fixed_from_double(high + fmax(height, LEAST_HEIGHT));
    return zone;
}

/* The corners may come in any order. False if none makes it convex. */
static bool add_zone(pod_course *course, pod_zone zone)
{
    for (int order = 0; order < 3 && course->zone_count < POD_MAX_ZONES; order++) {
        if (pod_shape_zone(&zone, course->zone_count, NULL)) {
            course->zones[course->zone_count++] = zone;
            return true;
        }
        const pod_point second = zone.corner[1];
        zone.corner[1] = zone.corner[2];
        zone.corner[2] = zone.corner[3];
        zone.corner[3] = second;
    }
    return false;
}

static pod_zone zone_of_gate(const pod_circuit_gate *gate)
{
    const metres centre = middle_of(gate->corner);
    const metres left = left_of(gate_normal(gate));
    const metres onwards = outer(left, UPWARDS);
    double half_width = 0;
    for (int k = 0; k < 4; k++) {
        half_width =
            fmax(half_width, fabs(inner(left, way_to(centre, in_metres(gate->corner[k])))));
    }
    pod_vec corner[4];
    for (int k = 0; k < 4; k++) {
        const metres side = moved(centre, left, k < 2 ? half_width : -half_width);
        corner[k] = in_fixed(moved(side, onwards, k % 3 == 0 ? GATE_DEPTH / 2 : -GATE_DEPTH / 2));
        corner[k].z = gate->corner[k].z;
    }
    const bool shields = gate->effect == POD_GATE_DAMAGE_OFF;
    return zone_over(shields ? POD_ZONE_DAMAGE_OFF : POD_ZONE_DAMAGE_ON, corner, 0);
}

static void warn_of(const pod_site *site, const char *kind, size_t number)
{
    pod_warn(site->warnings, "%s %zu is ignored: %s", kind, number,
             site->course->zone_count == POD_MAX_ZONES ? "a level holds no more zones"
                                                       : "its corners make no usable shape");
}

bool pod_lay_zones(const pod_site *site)
{
    const pod_circuit *circuit = site->def->circuit;
    pod_course *course = site->course;
    course->zones = pod_site_allocate(site, POD_MAX_ZONES, sizeof *course->zones);
    if (!course->zones) {
        return false;
    }
    for (size_t i = 0; i < circuit->repair_zone_count; i++) {
        const pod_repair_zone *pit = &circuit->repair_zones[i];
        pod_zone zone = zone_over(POD_ZONE_REPAIR, pit->corner, pod_fixed_to_double(pit->height));
        zone.seconds = circuit->repair_seconds > 0 ? circuit->repair_seconds : 0;
        if (!add_zone(course, zone)) {
            warn_of(site, "repair zone", i);
        }
    }
    for (size_t i = 0; i < site->direction->gate_count; i++) {
        const pod_circuit_gate *gate = &site->direction->gates[i];
        if (gate->effect != POD_GATE_PLAIN && !add_zone(course, zone_of_gate(gate))) {
            warn_of(site, "damage gate", i);
        }
    }
    return true;
}
