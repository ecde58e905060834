/* Where a box meets another, or a circle. */
#include "plane.h"

/* Assumed: two corners whose depths differ by less than this are as deep as each other. */
static const pod_fixed level_depth = FIXED(0.05);

typedef struct {
    pod_vec centre, half;
    pod_axes axes;
} box;

static box box_of(const pod_boxes_body *body)
{
    pod_vec forward = flat(body->forward);
    if (normalise(&forward) == 0) {
        forward = (pod_vec){POD_ONE, 0, 0};
    }
    return (box){flat(body->position),
                 {body->half_length, body->half_width, 0},
                 {forward, left_of(forward), {0, 0, POD_ONE}}};
}

static pod_fixed extent(const box *shape, pod_vec direction)
{
    return reach(&shape->axes, shape->half, direction);
}

static pod_vec towards(pod_vec axis, pod_vec direction)
{
    return dot(axis, direction) < 0 ? vec_neg(axis) : axis;
}

/* The corner of `guest` that is deepest in the face of `host` with this normal, kept within that
 * face. Assumed: an edge that lies flat on the face touches in the middle of what they share, or
 * else a central hit would turn both. */
static pod_vec deepest_corner(const box *host, const box *guest, pod_vec normal)
{
    const pod_vec inwards = vec_neg(normal);
    const pod_vec ahead = towards(scale(guest->axes.forward, guest->half.x), inwards);
    const pod_vec aside = towards(scale(guest->axes.left, guest->half.y), inwards);
    const pod_vec half_edge = dot(ahead, inwards) < dot(aside, inwards) ? ahead : aside;
    const pod_vec corner = vec_add(vec_sub(guest->centre, host->centre), vec_add(ahead, aside));
    const pod_vec neighbour = retreat(corner, half_edge, 2 * POD_ONE);

    const pod_vec along = left_of(normal);
    const pod_fixed room = extent(host, along);
    pod_fixed place = limit(dot(corner, along), room);
    if (dot(vec_sub(corner, neighbour), inwards) < level_depth) {
        place = halve(add(place, limit(dot(neighbour, along), room)));
    }
    return advance(advance(host->centre, normal, dot(corner, normal)), along, place);
}

bool pod_boxes_test(const pod_boxes_body *a, const pod_boxes_body *b, pod_touch *touch)
{
    const box first = box_of(a);
    const box second = box_of(b);
    const pod_vec offset = vec_sub(second.centre, first.centre);
    const pod_vec axes[] = {first.axes.forward, first.axes.left, second.axes.forward,
                            second.axes.left};
    pod_touch best = {.overlap = INT32_MAX};
    bool on_first = true;
    for (int32_t i = 0; i < 4; i++) {
        const pod_vec axis = towards(axes[i], offset);
        const pod_fixed both = add(extent(&first, axis), extent(&second, axis));
        const pod_fixed apart = dot(offset, axis);
        if (apart < 0 || apart >= both) { /* below 0 only if it is too far for a word */
            return false;
        }
        if (both - apart < best.overlap) {
            best = (pod_touch){.direction = axis, .overlap = both - apart};
            on_first = i < 2;
        }
    }
    best.point = on_first ? deepest_corner(&first, &second, best.direction)
                          : deepest_corner(&second, &first, vec_neg(best.direction));
    *touch = best;
    return true;
}

/* For a circle whose centre is in the box: the way out is through the nearest side. */
static pod_touch touch_from_inside(pod_vec half, pod_vec centre, pod_fixed radius)
{
    const pod_fixed to_end = sub(half.x, magnitude(centre.x));
    const pod_fixed to_side = sub(half.y, magnitude(centre.y));
    const pod_vec axis = to_end < to_side ? (pod_vec){POD_ONE, 0, 0} : (pod_vec){0, POD_ONE, 0};
    return (pod_touch){towards(axis, centre), add(radius, least(to_end, to_side)), centre};
}

bool pod_boxes_test_round(const pod_boxes_body *a, pod_vec centre, pod_fixed radius,
                          pod_touch *touch)
{
    const box shape = box_of(a);
    const pod_vec seen = to_local(&shape.axes, vec_sub(flat(centre), shape.centre));
    const pod_vec nearest = {limit(seen.x, shape.half.x), limit(seen.y, shape.half.y), 0};
    pod_vec way = vec_sub(seen, nearest);
    const pod_fixed gap = normalise(&way);
    if (gap >= radius) {
        return false;
    }
    normalise(&way); /* the length of a very short vector is coarse */
    const pod_touch local = gap > 0 ? (pod_touch){way, sub(radius, gap), nearest}
                                    : touch_from_inside(shape.half, seen, radius);
    *touch = (pod_touch){to_world(&shape.axes, local.direction), local.overlap,
                         vec_add(shape.centre, to_world(&shape.axes, local.point))};
    return true;
}
