/* The default settings, and the name of each word of the state. */
#include "pools.h"

/* Known, unless marked. */
pod_pools_settings pod_pools_default_settings(void)
{
    return (pod_pools_settings){
        .harmless_speed = FIXED(3),
        .severe_speed = FIXED(22),
        .most_severity = FIXED(1.8),
        .rock_factor = FIXED(1),
        .mesa_factor = FIXED(2.5),
        .landing_factor = FIXED(0.85),
        .wall_factor = FIXED(1), /* assumed */
        .car_factor = FIXED(1),  /* assumed */
        .chassis_cost = FIXED(36),
        .suspension_cost = FIXED(50),
        .motor_cost = FIXED(14),
        .battery_cost = FIXED(12),
        .tyre_cost = FIXED(18),
        .panel_factor = FIXED(1.4),
        .tyre_wear = FIXED(0.05),
        .most_pull = FIXED(0.08),
        .limp_torque = FIXED(0.2),
        .limp_grip = FIXED(0.5),
        .limp_until = FIXED(60),
        .repair_radius = FIXED(8),
        .repair_speed = FIXED(2),
        .repair_rate = FIXED(20),
        .tyre_delay = FIXED(3),
        .least_radius = FIXED(0.6),
        .bounce = FIXED(0.2),        /* assumed */
        .battery_drain = FIXED(0.1), /* assumed */
    };
}

#define AT(member) .offset = (offsetof(pod_pools_state, member) / sizeof(int32_t))
#define OF_CAR(member) AT(car[0].member), .stride = POOLS_CAR_WORDS
#define SETTING(member, most) \
    .name = #member, AT(settings.member), .is_fixed = true, .is_setting = true, .high = FIXED(most)
#define HEALTH(pool) OF_CAR(health[pool]), .is_fixed = true, .full = POD_POOLS_FULL

const pod_rule_word pod_pools_words[] = {
    {SETTING(harmless_speed, 200)},
    {SETTING(severe_speed, 200)},
    {SETTING(most_severity, 5)},
    {SETTING(rock_factor, 5)},
    {SETTING(mesa_factor, 5)},
    {SETTING(landing_factor, 5)},
    {SETTING(wall_factor, 5)},
    {SETTING(car_factor, 5)},
    {SETTING(chassis_cost, 100)},
    {SETTING(suspension_cost, 100)},
    {SETTING(motor_cost, 100)},
    {SETTING(battery_cost, 100)},
    {SETTING(tyre_cost, 100)},
    {SETTING(panel_factor, 5)},
    {SETTING(tyre_wear, 100)},
    {SETTING(most_pull, 1)},
    {SETTING(limp_torque, 1)},
    {SETTING(limp_grip, 1)},
    {SETTING(limp_until, 99)},
    {SETTING(repair_radius, 1000)},
    {SETTING(repair_speed, 200)},
    {SETTING(repair_rate, 1000)},
    {SETTING(tyre_delay, 1000)},
    {SETTING(least_radius, 1000)},
    {SETTING(bounce, 1)},
    {SETTING(battery_drain, 100)},
    {"step", AT(step)},
    {"chassis", HEALTH(POD_POOLS_CHASSIS)},
    {"motor", HEALTH(POD_POOLS_MOTOR)},
    {"battery", HEALTH(POD_POOLS_BATTERY)},
    {"suspension.front_right", HEALTH(POD_POOLS_SUSPENSION + POD_WHEEL_FRONT_RIGHT)},
    {"suspension.rear_right", HEALTH(POD_POOLS_SUSPENSION + POD_WHEEL_REAR_RIGHT)},
    {"suspension.front_left", HEALTH(POD_POOLS_SUSPENSION + POD_WHEEL_FRONT_LEFT)},
    {"suspension.rear_left", HEALTH(POD_POOLS_SUSPENSION + POD_WHEEL_REAR_LEFT)},
    {"tyre.front_right", HEALTH(POD_POOLS_TYRE + POD_WHEEL_FRONT_RIGHT)},
    {"tyre.rear_right", HEALTH(POD_POOLS_TYRE + POD_WHEEL_REAR_RIGHT)},
    {"tyre.front_left", HEALTH(POD_POOLS_TYRE + POD_WHEEL_FRONT_LEFT)},
    {"tyre.rear_left", HEALTH(POD_POOLS_TYRE + POD_WHEEL_REAR_LEFT)},
    {"panel.front_left", HEALTH(POD_POOLS_PANEL_FRONT_LEFT)},
    {"panel.front_centre", HEALTH(POD_POOLS_PANEL_FRONT_CENTRE)},
    {"panel.front_right", HEALTH(POD_POOLS_PANEL_FRONT_RIGHT)},
    {"panel.middle_left", HEALTH(POD_POOLS_PANEL_MIDDLE_LEFT)},
    {"panel.middle_right", HEALTH(POD_POOLS_PANEL_MIDDLE_RIGHT)},
    {"panel.rear_left", HEALTH(POD_POOLS_PANEL_REAR_LEFT)},
    {"panel.rear_centre", HEALTH(POD_POOLS_PANEL_REAR_CENTRE)},
    {"panel.rear_right", HEALTH(POD_POOLS_PANEL_REAR_RIGHT)},
    {"charge", OF_CAR(charge), .is_fixed = true},
    {"limping", OF_CAR(limping)},
    {"start.x", OF_CAR(start.x), .is_fixed = true},
    {"start.y", OF_CAR(start.y), .is_fixed = true},
    {"start.z", OF_CAR(start.z), .is_fixed = true},
    {"time_at_start", OF_CAR(time_at_start), .is_fixed = true},
    {"hits", OF_CAR(hits)},
    {"last_hit.step", OF_CAR(last_hit.step)},
    {"last_hit.point.x", OF_CAR(last_hit.point[0])},
    {"last_hit.point.y", OF_CAR(last_hit.point[1])},
    {"last_hit.point.z", OF_CAR(last_hit.point[2])},
    {"last_hit.normal.x", OF_CAR(last_hit.normal[0])},
    {"last_hit.normal.y", OF_CAR(last_hit.normal[1])},
    {"last_hit.normal.z", OF_CAR(last_hit.normal[2])},
    {"last_hit.severity", OF_CAR(last_hit.severity)},
};

_Static_assert(sizeof pod_pools_words / sizeof pod_pools_words[0] == POOLS_WORD_COUNT,
               "every word of the state has a name");
