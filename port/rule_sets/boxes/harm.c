/* What a hit costs, and the events that tell of it. */
#include "race.h"

/* Of two amounts that are not below 0. It saturates, so no factor turns a heavy hit light. */
static pod_fixed scaled(pod_fixed amount, pod_fixed factor)
{
    const int64_t result = ((int64_t)amount * greatest(factor, 0) + POD_ONE / 2) / POD_ONE;
    return result > INT32_MAX ? INT32_MAX : (pod_fixed)result;
}

pod_fixed pod_boxes_damage(const pod_boxes_settings *settings, pod_fixed speed_change,
                           const pod_boxes_car *victim, const pod_boxes_car *other)
{
    const pod_fixed free_speed = greatest(settings->free_speed, 0);
    if (speed_change <= free_speed) {
        return 0;
    }
    const pod_fixed base = scaled(speed_change - free_speed, settings->damage_per_speed);

    /* Assumed: armour is the share that it keeps off. */
    const pod_fixed source = other ? scaled(POD_ONE - clamp(victim->armour, 0, POD_ONE), other->ram)
                                   : settings->scenery_factor;
    return scaled(scaled(base, source), victim->damage_factor);
}

static void announce_hit(const racer *who, const blow *hit, int32_t kind, int32_t amount)
{
    const pod_event event = {.kind = (pod_event_kind)kind,
                             .other = hit->other ? car_number(who->sim, hit->other->car) : -1,
                             .amount = amount,
                             .point = hit->point,
                             .normal = hit->normal};
    pod_report_touch(who->sim, who->car, event);
}

/* Assumed: a car without health leaves play. */
static void lose_health(const racer *who, const blow *hit, pod_fixed damage, int32_t ending)
{
    const pod_fixed lost = least(damage, who->own->health);
    if (lost <= 0) {
        return;
    }
    who->own->health -= lost;
    announce_hit(who, hit, POD_EVENT_HARM, lost);
    if (who->own->health == 0) {
        who->own->spin = 0;
        announce_hit(who, hit, ending, 0);
    }
}

void pod_boxes_suffer(const racer *who, const blow *hit)
{
    if (!takes_part(who)) {
        return;
    }
    const pod_boxes_settings *settings = who->settings;
    if (hit->closing > 0 && hit->closing >= settings->event_speed && who->own->crash_wait <= 0) {
        who->own->crash_wait = settings->crash_delay;
        announce_hit(who, hit, POD_BOXES_EVENT_CRASH, hit->closing);
    }
    const racer *other = hit->other;
    const pod_fixed change = length(hit->change.velocity);
    if (change >= settings->hard_hit) {
        pod_boxes_start_spin(who, other ? car_number(who->sim, other->car) : -1,
                             hit->change.yaw_rate);
    }
    lose_health(who, hit, pod_boxes_damage(settings, change, who->own, other ? other->own : NULL),
                POD_BOXES_EVENT_WRECKED);
}

void pod_boxes_drown(const racer *who)
{
    const blow water = {.point = who->car->position};
    lose_health(who, &water, INT32_MAX, POD_BOXES_EVENT_DROWNED);
}
