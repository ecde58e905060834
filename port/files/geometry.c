/* A circuit's name, its road and wall faces, and its repair zones. */
#include "circuit.h"
#include "records.h"

#include <stdlib.h>

enum {
    ROAD = 1 << 3,
    WALL = 1 << 5,
    LEVEL_ENOUGH = POD_ONE * 7 / 10, /* the z of a normal at a slope of about 45 degrees */
    SECTOR_BYTES = POD_MESH_BYTES + 2 * POD_VEC_BYTES, /* at least */
    REPAIR_ZONE_BYTES = 5 * POD_VEC_BYTES + 2 * POD_WORD_BYTES,
};

static void skip_macros(pod_cursor *in)
{
    pod_enter(in, "macros");
    pod_skip_list(in, POD_EVENT_BYTES, "events");
    for (int i = 0; i < 4; i++) {
        pod_skip_list(in, POD_WORD_BYTES, "macros");
    }
    const size_t words = pod_reads_as(in, POD_SINGLE_WORD_MACROS) ? 1 : 2;
    for (int i = 0; i < 2; i++) {
        pod_skip_list(in, words * POD_WORD_BYTES, "macros");
    }
}

/* Variant 7 stores no properties, so the slope has to say what a face is. */
static uint32_t properties_by_slope(pod_vec normal)
{
    if (normal.z >= LEVEL_ENOUGH) {
        return ROAD;
    }
    return normal.z > -LEVEL_ENOUGH && (normal.x != 0 || normal.y != 0) ? WALL : 0;
}

static void read_sector(pod_cursor *in, bool named, uint32_t sector, pod_circuit *circuit,
                        size_t *capacity)
{
    const pod_mesh mesh = pod_read_mesh_start(in, named, true);
    circuit->faces = pod_reserve(in, circuit->faces, capacity,
                                 circuit->face_count + mesh.face_count, sizeof *circuit->faces);
    for (size_t i = 0; pod_more(in, i, mesh.face_count); i++) {
        pod_mesh_face face = pod_read_face(in, &mesh);
        const uint32_t bits = in->variant == 7 ? properties_by_slope(face.normal) : face.properties;
        if ((bits & (ROAD | WALL)) != 0) {
            face.shape.slipperiness = (int32_t)(bits >> 16 & 0xFF);
            circuit->faces[circuit->face_count++] = (pod_circuit_face){
                face.shape, face.normal, sector, (bits & ROAD) != 0, (bits & WALL) != 0};
        }
    }
    pod_skip_mesh_end(in, &mesh);
    pod_skip(in, mesh.vertex_count + 2 * POD_VEC_BYTES); /* a byte a vertex, and the bounds */
}

static void read_sectors(pod_cursor *in, pod_circuit *circuit)
{
    pod_enter(in, "sectors");
    const bool named = pod_read_word(in) != 0;
    if (in->variant == 7) {
        pod_remark(in, "variant 7 does not mark roads and walls; they were told apart by their "
                       "slope, and none is slippery");
    }
    free(circuit->faces);
    circuit->faces = NULL;
    circuit->face_count = 0;
    circuit->sector_count = pod_read_count(in, SECTOR_BYTES, "sectors");
    if (circuit->sector_count == 0) {
        /* Zeros are what a wrong reading most often lands on. */
        pod_reject(in, "the circuit has no sectors");
    }
    size_t capacity = 0;
    for (uint32_t i = 0; pod_more(in, i, circuit->sector_count); i++) {
        read_sector(in, named, i, circuit, &capacity);
    }
}

void pod_read_geometry(pod_cursor *in, pod_circuit *circuit)
{
    skip_macros(in);
    pod_enter(in, "name");
    circuit->has_name = in->variant < 8;
    if (circuit->has_name) {
        pod_read_name(in, circuit->name);
    }
    pod_enter(in, "textures");
    pod_skip_words(in, pod_has_direct_colour(in) ? 16 : 0);
    pod_read_text(in);
    pod_skip_textures(in, POD_LARGE_PAGE);
    read_sectors(in, circuit);
}

void pod_read_repair_zones(pod_cursor *in, pod_circuit *circuit)
{
    pod_enter(in, "repair zones");
    const bool present = pod_read_presence(in);
    const size_t count = present ? pod_read_count(in, REPAIR_ZONE_BYTES, "zones") : 0;
    free(circuit->repair_zones);
    circuit->repair_zones = pod_allocate(in, count, sizeof *circuit->repair_zones);
    circuit->repair_zone_count = count;
    for (size_t i = 0; pod_more(in, i, count); i++) {
        pod_repair_zone *zone = &circuit->repair_zones[i];
        for (size_t corner = 0; corner < 4; corner++) {
            zone->corner[corner] = pod_read_vec(in);
        }
        zone->centre = pod_read_vec(in);
        zone->height = pod_read_word(in);
        pod_skip_words(in, 1);
    }
    circuit->repair_seconds = present ? pod_read_word(in) : 0;
}
