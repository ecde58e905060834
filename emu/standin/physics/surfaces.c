/* The body against the floor and the walls. */
#include "emu/standin/physics/routines.h"

/* A wall, seen from the side where the car's anchor is. */
typedef struct {
    Vector normal;
    fixed to_anchor, to_car;
} Facing;

/* The point of the hull, in the car's frame, that meets a surface with this normal. */
static Vector touching_point(const Car *car, const Vector *normal)
{
    const Box *hull = &car->model->hull;
    const Vector lean = to_local(&car->axes, normal);
    Vector point = flip_z(hull->centre);
    for (int k = 0; k < 3; k++) {
        point.at[k] -= times(hull->half.at[k], limit(times(lean.at[k], CORNER_LEAN), ONE));
    }
    return point;
}

void hit_floor(Car *car)
{
    Ground ground;
    /* Looking down from the anchor too finds a road that the car has just fallen through. */
    const fixed top = car->anchor.z > car->position.z ? car->anchor.z : car->position.z;
    const Vector centre = vector(car->position.x, car->position.y, top);
    car->over_road = (uint8_t)road_at(&centre, &ground);
    if (!car->over_road) {
        return;
    }
    const Vector arm = touching_point(car, &ground.normal);
    const Vector lowest = plus(car->position, to_world(&car->axes, &arm));
    const Vector probe = vector(lowest.x, lowest.y, top);
    if (!road_at(&probe, &ground)) {
        return;
    }
    const fixed depth = times(ground.height - lowest.z, ground.normal.z);
    if (depth > 0) {
        add_scaled(&car->position, &ground.normal, depth);
        bounce(car, &ground.normal, &arm, FLOOR_BOUNCE, FLOOR_FRICTION);
    }
}

static bool in_bounds(const Wall *wall, Vector point, fixed margin)
{
    for (int k = 0; k < 3; k++) {
        if (point.at[k] < wall->low.at[k] - margin || point.at[k] > wall->high.at[k] + margin) {
            return false;
        }
    }
    return true;
}

static Facing face_wall(const Car *car, const Wall *wall)
{
    Facing facing = {.normal = wall->normal};
    if (height_above(&car->anchor, &wall->a, &facing.normal) < 0) {
        facing.normal = opposite(facing.normal);
    }
    facing.to_anchor = height_above(&car->anchor, &wall->a, &facing.normal);
    facing.to_car = height_above(&car->position, &wall->a, &facing.normal);
    return facing;
}

/* Where the car's way from its anchor crosses the wall's plane, or else the nearest point of it. */
static Vector meeting_point(const Car *car, const Facing *facing)
{
    if (facing->to_car >= 0) {
        return minus(car->position, scale(&facing->normal, facing->to_car));
    }
    const Vector way = minus(car->position, car->anchor);
    const fixed share = over(facing->to_anchor, facing->to_anchor - facing->to_car);
    return plus(car->anchor, scale(&way, share));
}

/* Tells whether the car touched the wall. */
static bool hit_wall(Car *car, const Wall *wall)
{
    if (!in_bounds(wall, car->position, WALL_RANGE)) {
        return false;
    }
    const Facing facing = face_wall(car, wall);
    const fixed extent = reach(&car->axes, &car->model->hull, &facing.normal);
    if (facing.to_car >= extent || !in_bounds(wall, meeting_point(car, &facing), WALL_MARGIN)) {
        return false;
    }
    add_scaled(&car->position, &facing.normal, extent - facing.to_car);
    const Vector arm = touching_point(car, &facing.normal);
    const fixed closing = bounce(car, &facing.normal, &arm, WALL_BOUNCE, WALL_FRICTION);
    if (closing > HARD_SPEED) {
        const Vector in_model = flip_z(arm);
        car->count.wall_hits++;
        sound_hit(car, closing);
        damage(car, near_parts(car, &in_model), times(closing, STRENGTH_SCALE));
    }
    return true;
}

static bool went_through(const Car *car, const Wall *wall)
{
    if (!in_bounds(wall, car->position, WALL_RANGE)) {
        return false;
    }
    const Facing facing = face_wall(car, wall);
    return facing.to_car < 0 && in_bounds(wall, meeting_point(car, &facing), WALL_MARGIN);
}

void hit_walls(Car *car)
{
    const Wall *walls = section_items(track, SECTION_WALLS);
    const Bucket bucket = look_up(SECTION_WALL_INDEX, &car->position);
    bool touched = false;
    for (const uint32_t *item = bucket.first; item != bucket.end; item++) {
        touched |= hit_wall(car, &walls[*item]);
    }
    /* One wall may have pushed the car through another. */
    for (const uint32_t *item = bucket.first; touched && item != bucket.end; item++) {
        if (went_through(car, &walls[*item])) {
            car->position = car->anchor;
            break;
        }
    }
    car->anchor = car->position;
}
