/* What lies at a point of the track. */
#include "emu/standin/physics/routines.h"

Bucket look_up(int index_section, const Vector *point)
{
    const Index *index = section_items(track, index_section);
    uint32_t hash = (uint32_t)(point->x >> index->shift) * 0x9E3779B1U +
                    (uint32_t)(point->y >> index->shift) * 0x85EBCA77U;
    hash = (hash ^ (hash >> 15)) & (index->buckets - 1);
    const uint32_t *items = index_items(index);
    return (Bucket){items + index->start[hash], items + index->start[hash + 1]};
}

/* Seen from above, is the point on or to the left of the edge? Only x and y are read. */
static bool left_of(const fixed *from, const fixed *to, const Vector *point)
{
    return (int64_t)(to[0] - from[0]) * (point->y - from[1]) >=
           (int64_t)(to[1] - from[1]) * (point->x - from[0]);
}

static bool road_covers(const Road *road, const Vector *point)
{
    return left_of(road->a.at, road->b.at, point) && left_of(road->b.at, road->c.at, point) &&
           left_of(road->c.at, road->a.at, point);
}

int32_t road_at(const Vector *point, Ground *ground)
{
    const Road *roads = section_items(track, SECTION_ROADS);
    const Bucket bucket = look_up(SECTION_ROAD_INDEX, point);
    bool found = false;
    *ground = (Ground){0};
    for (const uint32_t *item = bucket.first; item != bucket.end; item++) {
        const Road *road = &roads[*item];
        if (!road_covers(road, point)) {
            continue;
        }
        const fixed height = road->a.z + times(road->slope_x, point->x - road->a.x) +
                             times(road->slope_y, point->y - road->a.y);
        if (height <= point->z + ROAD_REACH && (!found || height > ground->height)) {
            *ground = (Ground){height, road->normal, road->slipperiness};
            found = true;
        }
    }
    return found;
}

bool zone_holds(const Zone *zone, const Vector *point)
{
    if (point->z < zone->bottom || point->z > zone->top) {
        return false;
    }
    for (int k = 0; k < 4; k++) {
        if (!left_of(zone->corners[k], zone->corners[(k + 1) % 4], point)) {
            return false;
        }
    }
    return true;
}
