#include "records.h"

enum {
    PALETTE_BYTES = 768,
    TEXTURE_AREA_BYTES = 52,
    FACE_BYTES = 73, /* at least */
    SPHERE_BYTES = 64,
    CORNER_COUNT = 4, /* as a field of a face, after the four indices */
};

bool pod_has_direct_colour(const pod_cursor *in)
{
    return in->variant == 4 || in->variant == 7 || in->variant == 9;
}

size_t pod_small_page(const pod_cursor *in)
{
    return pod_has_direct_colour(in) ? 128 : POD_LARGE_PAGE;
}

void pod_skip_textures(pod_cursor *in, size_t side)
{
    const bool direct = pod_has_direct_colour(in);
    const size_t page_bytes = side * side * (direct ? 2 : 1);
    const size_t pages = pod_read_count(in, page_bytes, "texture pages");
    pod_skip_words(in, 1);
    for (size_t i = 0; pod_more(in, i, pages); i++) {
        pod_skip_list(in, TEXTURE_AREA_BYTES, "texture areas");
    }
    pod_skip(in, (direct ? 0U : PALETTE_BYTES) + pages * page_bytes);
}

pod_mesh pod_read_mesh_start(pod_cursor *in, bool named, bool is_sector)
{
    pod_mesh mesh = {.named = named, .is_sector = is_sector};
    mesh.vertex_count = pod_skip_list(in, POD_VEC_BYTES, "vertices");
    mesh.vertices = in->field;
    mesh.face_count = pod_read_count(in, FACE_BYTES, "faces");
    pod_skip_words(in, 2); /* how many are triangles, and how many quads */
    return mesh;
}

static pod_vec vertex_at(const pod_cursor *in, const pod_mesh *mesh, size_t index)
{
    return pod_load_vec(in->contents->bytes + mesh->vertices + index * POD_VEC_BYTES);
}

/* Moves to one of a face's first five words, which files under the chained keys shuffle. */
static void seek_corner_field(pod_cursor *in, size_t start, size_t field)
{
    static const size_t places[2][5] = {{1, 2, 3, 4, 0}, {1, 4, 3, 0, 2}};
    const bool shuffled = pod_key_is_chained(in->contents->container.key);
    in->position = start + places[shuffled][field] * POD_WORD_BYTES;
}

static pod_face read_corners(pod_cursor *in, const pod_mesh *mesh)
{
    pod_face shape = {0};
    const size_t start = in->position;
    pod_skip_words(in, 5);
    if (in->failed) {
        return shape;
    }
    const size_t end = in->position;
    seek_corner_field(in, start, CORNER_COUNT);
    shape.corner_count = pod_read_word(in);
    if (shape.corner_count != 3 && shape.corner_count != 4) {
        pod_reject(in, "a face has %d corners, but must have 3 or 4", shape.corner_count);
    }
    for (size_t i = 0; pod_more(in, i, (size_t)shape.corner_count); i++) {
        seek_corner_field(in, start, i);
        const uint32_t index = pod_read_index(in, mesh->vertex_count, "vertex");
        if (!in->failed) {
            shape.corner[i] = vertex_at(in, mesh, index);
        }
    }
    in->position = end;
    return shape;
}

pod_mesh_face pod_read_face(pod_cursor *in, const pod_mesh *mesh)
{
    pod_mesh_face face = {0};
    if (mesh->named) {
        pod_read_text(in);
    }
    face.shape = read_corners(in, mesh);
    face.normal = pod_read_vec(in);
    pod_read_text(in); /* shading */
    pod_skip_words(in, face.shape.corner_count == 4 ? 13 : 10);
    const bool has_normal = face.normal.x != 0 || face.normal.y != 0 || face.normal.z != 0;
    if (mesh->is_sector && has_normal && (in->variant == 4 || in->variant == 7)) {
        pod_skip_words(in, 1);
    }
    if (!mesh->is_sector || in->variant != 7) {
        face.properties = (uint32_t)pod_read_word(in);
    }
    return face;
}

void pod_skip_mesh_end(pod_cursor *in, const pod_mesh *mesh)
{
    pod_skip(in, mesh->vertex_count * POD_VEC_BYTES + POD_WORD_BYTES); /* normals, radius */
}

void pod_skip_mesh(pod_cursor *in, bool named)
{
    const pod_mesh mesh = pod_read_mesh_start(in, named, false);
    for (size_t i = 0; pod_more(in, i, mesh.face_count); i++) {
        pod_read_face(in, &mesh);
    }
    pod_skip_mesh_end(in, &mesh);
}

pod_box pod_read_box(pod_cursor *in)
{
    pod_box box;
    box.half = pod_read_vec(in);
    pod_skip_words(in, 1); /* the length of half.x and half.y */
    box.centre = pod_read_vec(in);
    return box;
}

void pod_skip_solid(pod_cursor *in)
{
    pod_skip_mesh(in, pod_read_word(in) != 0);
    pod_read_box(in);
    pod_skip_words(in, 6); /* mass, inertia, resistance, friction */
    pod_skip_list(in, SPHERE_BYTES, "contact spheres");
}
