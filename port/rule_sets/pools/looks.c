/* What a game draws and logs. Nothing here feeds back. Known, unless marked. */
#include "pools.h"

static uint32_t below(pod_fixed health, int32_t threshold, uint32_t looks)
{
    return health < threshold * POD_ONE ? looks : 0;
}

uint32_t pod_pools_panel_looks(pod_fixed health)
{
    return below(health, 60, POD_POOLS_MIRROR_ASKEW) | below(health, 40, POD_POOLS_CRACKED_GLASS) |
           below(health, 25, POD_POOLS_PANEL_GONE);
}

uint32_t pod_pools_chassis_looks(pod_fixed health)
{
    return below(health, 50, POD_POOLS_SMOKE) | below(health, 40, POD_POOLS_CRACKED_WINDSCREEN) |
           below(health, 25, POD_POOLS_BROKEN_ANTENNAS) |
           below(health, 15, POD_POOLS_HEAVY_CRACK | POD_POOLS_FIRE);
}

/* The figures are assumed. */
pod_fixed pod_pools_dent_radius(pod_fixed severity)
{
    return severity > 0 ? FIXED(0.3) + mul(FIXED(0.4), severity) : 0;
}

/* Assumed: the depth follows the panel's lost health, which is how a repair undoes it. */
pod_fixed pod_pools_dent_depth(pod_fixed severity, pod_fixed distance, pod_fixed health)
{
    const pod_fixed radius = pod_pools_dent_radius(severity);
    if (distance >= radius || distance <= -radius) {
        return 0;
    }
    const pod_fixed way_out = divide(distance, radius);
    const pod_fixed deepest = mul(FIXED(0.18), POD_ONE - share_left(health));
    return mul(deepest, POD_ONE - mul(way_out, way_out));
}

/* The 16.16 product with a plain integer is a plain integer, rounded. */
pod_pools_hit pod_pools_log_hit(int32_t step, pod_vec point, pod_vec normal, pod_fixed severity)
{
    return (pod_pools_hit){
        .step = step,
        .point = {mul(point.x, 100), mul(point.y, 100), mul(point.z, 100)},
        .normal = {mul(normal.x, 1000), mul(normal.y, 1000), mul(normal.z, 1000)},
        .severity = mul(severity, 100),
    };
}
