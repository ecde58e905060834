/* The records that vehicles and circuits share. */
#ifndef PODPHYS_FILES_RECORDS_H
#define PODPHYS_FILES_RECORDS_H

#include "cursor.h"

enum {
    POD_LIGHT_BYTES = 68,
    POD_EVENT_BYTES = 12,
    POD_MESH_BYTES = 20, /* at least */
    POD_LARGE_PAGE = 256,
};

/* Where a mesh's vertices are, and how its faces are stored. */
typedef struct {
    bool named, is_sector;
    size_t vertices; /* their position */
    size_t vertex_count, face_count;
} pod_mesh;

typedef struct {
    pod_face shape;
    pod_vec normal;
    uint32_t properties;
} pod_mesh_face;

/* Variants 4, 7 and 9 store two bytes a pixel, and the others a palette. */
bool pod_has_direct_colour(const pod_cursor *in);
size_t pod_small_page(const pod_cursor *in);
void pod_skip_textures(pod_cursor *in, size_t side);

/* A mesh is its start, `face_count` faces, and its end. */
pod_mesh pod_read_mesh_start(pod_cursor *in, bool named, bool is_sector);
pod_mesh_face pod_read_face(pod_cursor *in, const pod_mesh *mesh);
void pod_skip_mesh_end(pod_cursor *in, const pod_mesh *mesh);
void pod_skip_mesh(pod_cursor *in, bool named);

pod_box pod_read_box(pod_cursor *in);
void pod_skip_solid(pod_cursor *in);

#endif
