/* Joins small faces that lie in one plane, so that a finer mesh of the same shape costs no more in
 * each step. A car tests every wall within 6 m, and on a fine road its wheels outrun the cache. */
#include "site.h"

#include <stdlib.h>

typedef struct {
    double tolerance; /* by which a face may move in all */
    double longest;   /* faces are found by their bounds, which grow loose on a slant */
    bool is_road;
} merge_rules;

static const merge_rules wall_rules = {0.02, 12, false};
static const merge_rules road_rules = {0.005, 4, true};

enum {
    MOST_ROUNDS = 24 /* each joins a third or more of a run's walls */
};

/* In this order, because rows that were joined first would end at different places. */
typedef enum {
    JOIN_TRIANGLES,
    JOIN_STACKS,
    JOIN_RUNS,
    JOININGS
} joining;

typedef struct {
    pod_fixed ends[6]; /* the lesser end first, so both of its faces give the same */
    uint32_t number;
    int32_t corner; /* that it starts from */
} edge;

typedef struct {
    double error;
    bool is_taken, is_gone; /* in this round */
} face_note;

typedef struct {
    pod_face *faces;
    face_note *notes;
    edge *edges;
    size_t count;
    const merge_rules *rules;
} merger;

static pod_vec corner_of(const pod_face *face, int32_t number)
{
    return face->corner[number % face->corner_count];
}

static metres side_of(const pod_face *face, int32_t corner)
{
    return way_to(in_metres(corner_of(face, corner)), in_metres(corner_of(face, corner + 1)));
}

static int compare_words(const pod_fixed *a, const pod_fixed *b, int count)
{
    for (int i = 0; i < count; i++) {
        if (a[i] != b[i]) {
            return a[i] < b[i] ? -1 : 1;
        }
    }
    return 0;
}

/* A total order, so that every qsort gives the same. */
static int compare_edges(const void *first, const void *second)
{
    const edge *a = first;
    const edge *b = second;
    const int order = compare_words(a->ends, b->ends, 6);
    if (order != 0) {
        return order;
    }
    return a->number != b->number ? (a->number > b->number) - (a->number < b->number)
                                  : a->corner - b->corner;
}

static edge edge_of(const pod_face *face, size_t number, int32_t corner)
{
    const pod_vec a = corner_of(face, corner);
    const pod_vec b = corner_of(face, corner + 1);
    const edge forth = {{a.x, a.y, a.z, b.x, b.y, b.z}, (uint32_t)number, corner};
    const edge back = {{b.x, b.y, b.z, a.x, a.y, a.z}, (uint32_t)number, corner};
    return compare_words(forth.ends, back.ends, 3) <= 0 ? forth : back;
}

static bool is_seam(const merger *m, const pod_face *face, int32_t corner, joining kind)
{
    const metres side = side_of(face, corner);
    if (kind == JOIN_TRIANGLES) {
        return face->corner_count == 3 && size_of(side) >= size_of(side_of(face, corner + 1)) &&
               size_of(side) >= size_of(side_of(face, corner + 2));
    }
    const bool stacks = m->rules->is_road ? corner % 2 == 0 : 2 * fabs(side.z) < size_of(side);
    return face->corner_count == 4 && (kind == JOIN_RUNS || stacks);
}

/* How far a corner is from the side that replaces it. */
static double stray(pod_vec corner, pod_vec from, pod_vec to, double longest)
{
    const metres side = way_to(in_metres(from), in_metres(to));
    const metres offset = way_to(in_metres(from), in_metres(corner));
    const double along = inner(offset, side);
    if (along <= 0 || along >= inner(side, side) || size_of(side) > longest) {
        return HUGE_VAL;
    }
    return size_of(outer(offset, unit_of(side)));
}

static double twist(const pod_face *quad)
{
    const metres across = way_to(in_metres(quad->corner[0]), in_metres(quad->corner[2]));
    const metres other = way_to(in_metres(quad->corner[1]), in_metres(quad->corner[3]));
    return fabs(inner(unit_of(outer(across, other)), side_of(quad, 0)));
}

/* Gives how far the joined face strays from the two, which may be wound either way. */
static double join(const merge_rules *rules, const pod_face *a, int32_t i, const pod_face *b,
                   int32_t j, pod_face *joined)
{
    const pod_vec p = corner_of(a, i);
    const pod_vec q = corner_of(a, i + 1);
    *joined = (pod_face){.corner_count = 4, .slipperiness = a->slipperiness};
    pod_vec *v = joined->corner;
    if (a->corner_count == 3) {
        v[0] = p;
        v[1] = corner_of(b, j + 2);
        v[2] = q;
        v[3] = corner_of(a, i + 2);
        const metres seam = side_of(a, i);
        const bool is_folded =
            inner(outer(seam, side_of(joined, 0)), outer(seam, side_of(joined, 2))) >= 0;
        return is_folded ? HUGE_VAL : twist(joined);
    }
    const bool starts_alike = apart(in_metres(p), in_metres(corner_of(b, j))) == 0;
    v[0] = corner_of(a, i + 2);
    v[1] = corner_of(a, i + 3);
    v[2] = corner_of(b, j + (starts_alike ? 3 : 2));
    v[3] = corner_of(b, j + (starts_alike ? 2 : 3));
    return twist(joined) > rules->tolerance
               ? HUGE_VAL
               : fmax(stray(p, v[1], v[2], rules->longest), stray(q, v[0], v[3], rules->longest));
}

static void try_join(const merger *m, const edge *a, const edge *b)
{
    face_note *kept = &m->notes[a->number];
    face_note *other = &m->notes[b->number];
    if (kept == other || kept->is_taken || other->is_taken ||
        (m->rules->is_road &&
         m->faces[a->number].slipperiness != m->faces[b->number].slipperiness)) {
        return;
    }
    pod_face joined;
    const double error =
        fmax(kept->error, other->error) +
        join(m->rules, &m->faces[a->number], a->corner, &m->faces[b->number], b->corner, &joined);
    if (error <= m->rules->tolerance && pod_check_face(&joined, "face", a->number, NULL)) {
        m->faces[a->number] = joined;
        *kept = (face_note){.error = error, .is_taken = true};
        *other = (face_note){.is_taken = true, .is_gone = true};
    }
}

/* Joins faces in pairs. False if none could be. */
static bool join_pairs(merger *m, joining kind)
{
    size_t edges = 0;
    for (size_t i = 0; i < m->count; i++) {
        for (int32_t corner = 0; corner < m->faces[i].corner_count; corner++) {
            if (is_seam(m, &m->faces[i], corner, kind)) {
                m->edges[edges++] = edge_of(&m->faces[i], i, corner);
            }
        }
    }
    qsort(m->edges, edges, sizeof *m->edges, compare_edges);
    for (size_t i = 1; i < edges; i++) {
        if (compare_words(m->edges[i - 1].ends, m->edges[i].ends, 6) == 0) {
            try_join(m, &m->edges[i - 1], &m->edges[i]);
        }
    }
    const size_t before = m->count;
    m->count = 0;
    for (size_t i = 0; i < before; i++) {
        if (!m->notes[i].is_gone) {
            m->faces[m->count] = m->faces[i];
            m->notes[m->count++] = (face_note){.error = m->notes[i].error};
        }
    }
    return m->count < before;
}

/* A corner that was dropped leaves a crack as wide as the error, so the face overlaps by more. */
static void close_cracks(pod_face *quad, double error)
{
    const pod_face before = *quad;
    for (int32_t k = 0; k < 4; k++) {
        const metres in = unit_of(side_of(&before, k + 3));
        const metres out = unit_of(side_of(&before, k));
        const double reach = (error + 2.0 / POD_ONE) / fmax(size_of(outer(in, out)), 0.05);
        quad->corner[k] = in_fixed(moved(in_metres(before.corner[k]), way_to(out, in), reach));
    }
    if (!pod_check_face(quad, "face", 0, NULL)) {
        *quad = before;
    }
}

static bool merge(const pod_site *site, const merge_rules *rules, pod_face *faces, size_t *count)
{
    merger m = {.faces = faces, .count = *count, .rules = rules};
    m.notes = pod_site_allocate(site, m.count, sizeof *m.notes);
    m.edges = pod_site_allocate(site, 4 * m.count, sizeof *m.edges);
    const bool has_room = m.notes && m.edges;
    for (joining kind = JOIN_TRIANGLES; has_room && kind < JOININGS; kind++) {
        int rounds = 0;
        while (rounds < MOST_ROUNDS && join_pairs(&m, kind)) {
            rounds++;
        }
    }
    for (size_t i = 0; has_room && rules->is_road && i < m.count; i++) {
        if (m.notes[i].error > 0) {
            close_cracks(&faces[i], m.notes[i].error);
        }
    }
    *count = m.count;
    free(m.notes);
    free(m.edges);
    return has_room;
}

bool pod_merge_faces(const pod_site *site)
{
    pod_course *course = site->course;
    return merge(site, &wall_rules, course->walls, &course->wall_count) &&
           merge(site, &road_rules, course->roads, &course->road_count);
}
