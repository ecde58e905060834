/* The rules of one damager and one target, which know nothing of cars or levels. */
#include "../sets.h"
#include "podphys/ram.h"

pod_ram_settings pod_ram_default_settings(void)
{
    return (pod_ram_settings){.target_tag = POD_RAM_PLAYER,
                              .damage = POD_ONE,
                              .radius = FIXED(2.4),
                              .repeat_delay = FIXED(0.5)};
}

void pod_ram_observe(pod_ram_motion *motion, pod_point position, pod_fixed seconds)
{
    const pod_point from = motion->seen ? motion->position : position;
    *motion = (pod_ram_motion){.seen = 1,
                               .position = position,
                               .velocity = {divide(sub(position.x, from.x), seconds),
                                            divide(sub(position.y, from.y), seconds)}};
}

static uint64_t squared_length(pod_point v)
{
    return square(v.x) + square(v.y);
}

/* With a true root: POD's table would lose the last digits. */
pod_fixed pod_ram_closing_speed(pod_point offset, pod_point velocity)
{
    const uint64_t squared = squared_length(offset);
    if (squared == 0) {
        return 0;
    }
    const double along = product(offset.x, velocity.x) + product(offset.y, velocity.y);
    return (pod_fixed)fmax(-INT32_MAX, fmin(along / sqrt((double)squared), INT32_MAX));
}

/* With no minimum and no scaling every touch counts, even of two that are parting. */
static bool is_too_slow(const pod_ram_settings *settings, pod_fixed closing)
{
    const bool speed_matters = settings->min_closing_speed != 0 || settings->speed_scaling != 0;
    return speed_matters && closing < settings->min_closing_speed;
}

bool pod_ram_is_spent(const pod_ram_settings *settings, int32_t hits)
{
    return settings->most_hits > 0 && hits >= settings->most_hits;
}

pod_ram_block pod_ram_blocked_by(const pod_ram_settings *settings, int32_t hits, pod_fixed delay,
                                 pod_point offset, pod_fixed closing)
{
    if (settings->radius < 0 || squared_length(offset) > square(settings->radius)) {
        return POD_RAM_APART;
    }
    if (pod_ram_is_spent(settings, hits)) {
        return POD_RAM_SPENT;
    }
    if (delay > 0) {
        return POD_RAM_COOLING_DOWN;
    }
    return is_too_slow(settings, closing) ? POD_RAM_TOO_SLOW : POD_RAM_NOT_BLOCKED;
}

/* It saturates, and never heals. */
pod_fixed pod_ram_damage(const pod_ram_settings *settings, pod_fixed closing)
{
    if (is_too_slow(settings, closing)) {
        return 0;
    }
    const int64_t excess = (int64_t)closing - settings->min_closing_speed;
    const int64_t damage = settings->damage + excess * settings->speed_scaling / POD_ONE;
    if (damage > INT32_MAX) {
        return INT32_MAX;
    }
    return damage < 0 ? 0 : (pod_fixed)damage;
}

void pod_ram_reset(pod_ram_state *ram, int32_t damager)
{
    for (int32_t i = 0; i < POD_RAM_DAMAGERS; i++) {
        if (damager == i || damager == POD_RAM_EVERYONE) {
            ram->damager[i] = (pod_ram_damager){0};
        }
    }
}
