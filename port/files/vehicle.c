/* Reads a vehicle file. */
#include "attempts.h"
#include "records.h"

#include <stdlib.h>

enum {
    PHYSICS_BYTES = 0x558,
    WHEEL_BYTES = 0xD8,
    SOUND_BYTES = 36,
    SHADOWS = 4,
    SOLIDS = 2,
};

typedef struct {
    pod_vehicle *vehicle;
    bool as_oem;
} vehicle_reader;

static pod_fixed word_at(const uint8_t *record, size_t offset)
{
    return (pod_fixed)pod_load_word(record + offset);
}

static pod_vehicle_wheel unpack_wheel(const uint8_t *record)
{
    return (pod_vehicle_wheel){
        .damper = word_at(record, 0x3C),
        .mass = word_at(record, 0x40),
        .position = pod_load_vec(record + 0x48),
        .radius = word_at(record, 0x54),
        .friction = word_at(record, 0x90),
        .grips = {word_at(record, 0x94), word_at(record, 0x98), word_at(record, 0x9C)},
        .stiffness = word_at(record, 0xAC),
        .viscosity = word_at(record, 0xB0),
        .z_unloaded = word_at(record, 0xB4),
        .z_max = word_at(record, 0xB8),
        .z_min = word_at(record, 0xBC),
    };
}

static void unpack_physics(const uint8_t *block, pod_vehicle *vehicle)
{
    for (size_t i = 0; i < POD_WHEELS; i++) {
        vehicle->wheel[i] = unpack_wheel(block + i * WHEEL_BYTES);
    }
    vehicle->gears = block[0x44B];
    for (size_t i = 0; i < POD_MAX_GEARS; i++) {
        vehicle->gear_factors[i] = word_at(block, 0x44C + i * POD_WORD_BYTES);
    }
    vehicle->steering_limit = word_at(block, 0x484);
    vehicle->steering_speed = word_at(block, 0x488);
    vehicle->steering_return = word_at(block, 0x48C);
    vehicle->inertia = pod_load_vec(block + 0x508);
    vehicle->gear_up = word_at(block, 0x518);
    vehicle->gear_down = word_at(block, 0x51C);
    vehicle->chassis_mass = word_at(block, 0x520);
    vehicle->gravity_factor = word_at(block, 0x528);
    vehicle->fins[0] = word_at(block, 0x530);
    vehicle->fins[1] = word_at(block, 0x534);
    vehicle->brake_distribution = word_at(block, 0x538);
    vehicle->viscous_friction = word_at(block, 0x540);
    vehicle->brake_slope = word_at(block, 0x544);
    vehicle->brake_maximum = word_at(block, 0x548);
    vehicle->drive = word_at(block, 0x54C);
}

static void read_physics(pod_cursor *in, const vehicle_reader *reader)
{
    pod_vehicle *vehicle = reader->vehicle;
    pod_enter(in, "physics");
    pod_skip(in, PHYSICS_BYTES + (reader->as_oem ? POD_WORD_BYTES : 0));
    if (!in->failed) {
        unpack_physics(in->contents->bytes + in->field, vehicle);
    }
    pod_enter(in, "engine curve");
    const size_t count = pod_read_count(in, POD_WORD_BYTES, "points");
    vehicle->engine_curve = pod_allocate(in, count, sizeof *vehicle->engine_curve);
    vehicle->engine_curve_count = count;
    for (size_t i = 0; pod_more(in, i, count); i++) {
        vehicle->engine_curve[i] = pod_read_word(in);
    }
}

static void skip_paint(pod_cursor *in)
{
    pod_enter(in, "textures");
    const pod_text name = pod_read_text(in);
    if (!pod_text_is(&name, "GOURAUD") || pod_reads_as(in, POD_GOURAUD_HAS_TEXTURES)) {
        pod_skip_textures(in, pod_small_page(in));
    }
}

static void read_models(pod_cursor *in, const vehicle_reader *reader)
{
    pod_enter(in, "body parts");
    const bool named = pod_read_word(in) != 0;
    for (size_t stage = 0; stage < POD_STAGES; stage++) {
        for (size_t part = 0; part < POD_PARTS; part++) {
            pod_skip_mesh(in, named);
            reader->vehicle->box[stage][part] = pod_read_box(in);
        }
    }
    pod_enter(in, "wheels");
    for (size_t i = 0; i < POD_WHEELS; i++) {
        pod_skip_mesh(in, named);
        pod_read_box(in);
    }
    pod_enter(in, "shadows");
    const size_t shadows = reader->as_oem || pod_reads_as(in, POD_ONE_SHADOW) ? 1 : SHADOWS;
    for (size_t i = 0; i < shadows; i++) {
        pod_skip_mesh(in, named);
    }
    pod_enter(in, "solids");
    for (size_t i = 0; i < SOLIDS; i++) {
        pod_read_text(in);
        pod_skip_solid(in);
    }
}

static void read_settings(pod_cursor *in, pod_vehicle_settings *settings)
{
    int32_t *const early[] = {&settings->acceleration, &settings->brakes, &settings->grip,
                              &settings->handling, &settings->speed};
    int32_t *const late[] = {&settings->brakes, &settings->handling, &settings->speed,
                             &settings->grip, &settings->acceleration};
    pod_enter(in, "settings");
    pod_skip_words(in, in->variant >= 8 ? 5 : 0);
    for (size_t i = 0; i < sizeof early / sizeof *early; i++) {
        *(in->variant >= 8 ? late : early)[i] = pod_read_word(in);
    }
}

static bool read_vehicle(pod_cursor *in, void *result)
{
    const vehicle_reader *reader = result;
    pod_vehicle *vehicle = reader->vehicle;
    free(vehicle->engine_curve);
    *vehicle = (pod_vehicle){.variant = in->variant};
    if (in->variant < 6) {
        pod_enter(in, "name");
        pod_read_name(in, vehicle->name);
    }
    if (in->variant < 8) {
        read_physics(in, reader);
    }
    skip_paint(in);
    read_models(in, reader);
    if (in->variant >= 8) {
        read_physics(in, reader);
    }
    pod_enter(in, "sounds");
    pod_skip(in, SOUND_BYTES);
    read_settings(in, &vehicle->settings);
    pod_enter(in, "light");
    pod_skip(in, POD_LIGHT_BYTES);
    if (in->variant >= 6) {
        pod_enter(in, "name");
        pod_read_name(in, vehicle->name);
    }
    /* No offset marks the end, but only the last block has padding. */
    return pod_bytes_left(in) < in->contents->container.block_size;
}

static pod_fit read_variant(pod_cursor *in, void *result)
{
    if (pod_try_readings(in, read_vehicle, result)) {
        return (pod_fit){.kind = POD_FIT_WHOLLY};
    }
    if (in->failed) {
        return (pod_fit){POD_FIT_NONE, in->field};
    }
    pod_remark(in, "the vehicle ends %zu bytes before the file does, so it may have been misread",
               pod_bytes_left(in));
    return (pod_fit){POD_FIT_PARTLY, in->position};
}

static bool is_oem(const pod_contents *contents, pod_vehicle *scratch)
{
    pod_cursor in;
    pod_try_variants(&in, contents, 0, read_variant, &(vehicle_reader){scratch, true});
    return !in.failed;
}

static bool read_contents(const pod_contents *contents, int32_t variant, pod_vehicle *vehicle,
                          pod_warnings *warnings, pod_error *error)
{
    pod_cursor in;
    pod_try_variants(&in, contents, variant, read_variant, &(vehicle_reader){vehicle, false});
    if (in.failed && is_oem(contents, vehicle)) {
        return pod_fail(error,
                        "physics, offset 0x%zX: a vehicle of the 1996 OEM edition (a longer "
                        "physics block), whose layout is not supported; use POD Gold's file",
                        pod_offset_of(contents, pod_part_position(&in, 0)));
    }
    return pod_hand_over(&in, warnings, error);
}

pod_vehicle *pod_vehicle_read(const pod_file *file, pod_warnings *warnings, pod_error *error)
{
    pod_contents contents;
    if (!pod_contents_decode(file, POD_FILE_VEHICLE, &contents, error)) {
        return NULL;
    }
    pod_vehicle *vehicle = calloc(1, sizeof *vehicle);
    if (!vehicle) {
        pod_fail(error, "vehicle: out of memory");
    } else if (!read_contents(&contents, file->variant, vehicle, warnings, error)) {
        pod_vehicle_free(vehicle);
        vehicle = NULL;
    }
    free(contents.bytes);
    return vehicle;
}

void pod_vehicle_free(pod_vehicle *vehicle)
{
    if (vehicle) {
        free(vehicle->engine_curve);
        free(vehicle);
    }
}
