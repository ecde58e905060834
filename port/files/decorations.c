/* Walks over the sections of a circuit that the physics does not use. None stores its length, and
 * the repair zones and the forward direction lie behind them. */
#include "circuit.h"
#include "records.h"

enum {
    WORD = POD_WORD_BYTES,
    POSE_BYTES = POD_VEC_BYTES + POD_MATRIX_BYTES,
    SOUND_BYTES = 56,
    FOG_WORDS = 6,
    SUN_BYTES = 128 * 128 * 2,
};

/* Each item takes at least a byte, so no count can keep a loop going for longer than the file. */
static void skip_items(pod_cursor *in, size_t count, void (*skip_item)(pod_cursor *))
{
    for (size_t i = 0; pod_more(in, i, count); i++) {
        skip_item(in);
    }
}

static void skip_each(pod_cursor *in, const char *items, void (*skip_item)(pod_cursor *))
{
    skip_items(in, pod_read_count(in, WORD, items), skip_item);
}

static void skip_visible_sectors(pod_cursor *in)
{
    const int32_t count = pod_read_word(in); /* -1 is every sector */
    pod_skip_words(in, pod_count_fits(in, count > 0 ? count : 0, WORD, "sectors"));
}

static void skip_scenery_object(pod_cursor *in)
{
    pod_read_text(in);
    pod_read_text(in);
    pod_skip_textures(in, pod_small_page(in));
    pod_skip_solid(in);
}

static void skip_instance(pod_cursor *in)
{
    pod_skip_words(in, 1);
    pod_skip_list(in, 2 * WORD, "pairs");
    pod_skip(in, POSE_BYTES);
}

static void skip_scenery(pod_cursor *in, size_t sectors)
{
    pod_enter_decoration(in, "scenery");
    if (!pod_read_presence(in)) {
        return;
    }
    pod_skip_list(in, POD_EVENT_BYTES, "events");
    skip_each(in, "objects", skip_scenery_object);
    for (size_t i = 0; pod_more(in, i, 1 + sectors); i++) {
        skip_each(in, "instances", skip_instance);
    }
}

static void skip_lights(pod_cursor *in)
{
    pod_enter_decoration(in, "lights");
    if (in->variant < 8 && !pod_read_presence(in)) {
        return;
    }
    const size_t sectors = pod_read_count(in, WORD, "lists of lights");
    pod_skip_words(in, 11);
    if (sectors == 0 && pod_reads_as(in, POD_NO_LIGHT_LIST)) {
        return;
    }
    for (size_t i = 0; pod_more(in, i, 1 + sectors); i++) {
        pod_skip_list(in, POD_LIGHT_BYTES, "lights");
    }
}

static void skip_key(pod_cursor *in)
{
    if (pod_read_word(in) != 0) {
        pod_skip(in, POSE_BYTES);
    }
}

static void skip_meshes(pod_cursor *in, size_t count, bool named)
{
    for (size_t i = 0; pod_more(in, i, count); i++) {
        pod_skip_mesh(in, named);
    }
}

static void skip_solid_animation(pod_cursor *in)
{
    pod_skip_words(in, 1);
    const size_t frames = pod_read_count(in, 0, "frames");
    const bool named = pod_read_word(in) != 0;
    const size_t objects = pod_read_count(in, POD_MESH_BYTES, "objects");
    pod_read_text(in);
    skip_meshes(in, objects, named);
    skip_items(in, pod_count_fits(in, (int64_t)frames * (int64_t)objects, WORD, "keys"), skip_key);
}

static void skip_sprite_frame(pod_cursor *in)
{
    pod_skip(in, POD_VEC_BYTES);
    pod_skip_list(in, 5 * WORD, "sprites");
}

static void skip_flat_animation(pod_cursor *in)
{
    pod_skip_words(in, 1);
    const size_t frames = pod_read_count(in, POD_VEC_BYTES, "frames");
    const size_t sprites = pod_read_count(in, 5 * WORD, "sprites");
    pod_skip_words(in, 1);
    pod_read_text(in);
    if (!pod_reads_as(in, POD_SPRITES_LACK_TEXTURES)) {
        pod_skip_textures(in, POD_LARGE_PAGE);
    }
    pod_skip_words(in, 5 * sprites);
    skip_items(in, frames, skip_sprite_frame);
}

static void skip_animation(pod_cursor *in)
{
    const pod_text name = pod_read_text(in);
    pod_skip_words(in, pod_text_is(&name, "WRONGWAY.ANI") ? 2 : 0);
    const size_t flat = pod_read_count(in, WORD, "flat animations");
    const size_t solid = pod_read_count(in, WORD, "solid animations");
    pod_skip_words(in, 1);
    skip_items(in, solid, skip_solid_animation);
    skip_items(in, flat, skip_flat_animation);
}

static void skip_placement(pod_cursor *in)
{
    pod_skip_words(in, 4);
    skip_instance(in);
}

static void skip_animations(pod_cursor *in, size_t sectors)
{
    pod_enter_decoration(in, "animations");
    if (in->variant < 8 && !pod_read_presence(in)) {
        return;
    }
    pod_skip_list(in, POD_EVENT_BYTES, "events");
    skip_each(in, "animations", skip_animation);
    pod_skip_words(in, 1);
    for (size_t i = 0; pod_more(in, i, 1 + sectors); i++) {
        const size_t placements = pod_read_count(in, POSE_BYTES, "placements");
        pod_skip_words(in, 1);
        skip_items(in, placements, skip_placement);
    }
}

static void skip_sounds_and_fog(pod_cursor *in)
{
    pod_enter_decoration(in, "sounds");
    pod_skip_words(in, in->variant >= 6 ? FOG_WORDS : 0);
    if (pod_read_presence(in)) {
        pod_skip_list(in, SOUND_BYTES, "sounds");
    }
    pod_skip_words(in, in->variant >= 6 ? 0 : FOG_WORDS);
}

static void skip_sky(pod_cursor *in, bool arcade)
{
    pod_enter_decoration(in, "sky");
    pod_read_text(in);
    pod_skip_textures(in, POD_LARGE_PAGE);
    pod_skip_words(in, 8);
    pod_read_text(in);
    pod_skip_textures(in, pod_small_page(in));
    pod_skip(in, pod_has_direct_colour(in) ? SUN_BYTES : 0);
    pod_skip_words(in, arcade ? 2 : 1);
}

static void skip_animated_sector(pod_cursor *in)
{
    pod_skip_words(in, 1);
    const bool named = pod_read_word(in) != 0;
    skip_meshes(in, pod_read_count(in, POD_MESH_BYTES, "meshes"), named);
    const size_t keys = pod_read_count(in, 2 * WORD, "keys");
    pod_skip_words(in, 1 + 2 * keys);
}

static void skip_texture_sequence(pod_cursor *in)
{
    pod_read_text(in);
    pod_skip_list(in, 9 * WORD, "frames");
    pod_skip_words(in, 1);
    pod_skip_list(in, 2 * WORD, "keys");
}

static void skip_animated_faces(pod_cursor *in)
{
    pod_skip_words(in, 1);
    pod_skip_list(in, 3 * WORD, "faces");
}

static void skip_texture_use(pod_cursor *in)
{
    pod_skip_words(in, 1);
    skip_each(in, "groups of faces", skip_animated_faces);
}

static void skip_animated_surface(pod_cursor *in)
{
    const pod_text name = pod_read_text(in);
    if (pod_text_is(&name, "ANIME SECTEUR")) {
        skip_each(in, "animated sectors", skip_animated_sector);
        return;
    }
    skip_each(in, "sequences", skip_texture_sequence);
    pod_skip_words(in, 1);
    skip_each(in, "uses", skip_texture_use);
}

static void skip_animated_surfaces(pod_cursor *in)
{
    pod_enter_decoration(in, "animated surfaces");
    const size_t halves = pod_read_count(in, 1, "entries");
    const bool round_up = halves % 2 == 1 && !pod_reads_as(in, POD_ENTRIES_ROUND_DOWN);
    skip_items(in, halves / 2 + (round_up ? 1 : 0), skip_animated_surface);
}

void pod_skip_decorations(pod_cursor *in, size_t sectors, bool arcade)
{
    pod_enter_decoration(in, "visibility");
    skip_each(in, "lists of sectors", skip_visible_sectors);
    skip_scenery(in, sectors);
    if (in->variant < 8) {
        skip_lights(in);
        skip_animations(in, sectors);
    } else {
        skip_animations(in, sectors);
        skip_lights(in);
    }
    skip_sounds_and_fog(in);
    skip_sky(in, arcade);
    skip_animated_surfaces(in);
}
