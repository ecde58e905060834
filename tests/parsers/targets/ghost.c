/* A ghost's run. The first piece is stored as it is, and each later one is packed. */
#include "compare/ghost/run.h"
#include "tests/parsers/targets/target.h"
#include "tests/support/testing.h"

#include <stdlib.h>
#include <zlib.h>

enum {
    BEFORE_STEPS = 176 + 4 /* the header and one checksum */
};

static void seed(void)
{
    ghost_step steps[3] = {{.frame_time = 1300}, {.frame_time = 1300, .input.steer = -9}};
    buffer file = ghost_run_encode(&(ghost_run){.version = GHOST_VERSION,
                                                .name = "P\xC3\xB4le",
                                                .steps = steps,
                                                .step_count = COUNT_OF(steps),
                                                .checksums = &(uint32_t){7},
                                                .checksum_count = 1});
    buffer pieces = {0};
    start_piece(&pieces);
    buffer_add(&pieces, file.bytes, BEFORE_STEPS);
    start_piece(&pieces);
    for (size_t i = 0; i < COUNT_OF(steps); i++) {
        ghost_step_encode(&steps[i], buffer_extend(&pieces, GHOST_STEP_BYTES));
    }
    add_seed(&pieces);
    add_seed(&file);
    add_seed_files(FIXTURE_FOLDER "run.podghost");
}

static buffer frame(span input)
{
    buffer file = {0};
    span piece;
    if (!next_piece(&input, &piece)) {
        buffer_add(&file, input.bytes, input.size);
        return file;
    }
    buffer_add(&file, piece.bytes, piece.size);
    while (next_piece(&input, &piece)) {
        const size_t start = file.size;
        uLongf size = compressBound(piece.size);
        uint8_t *packed = buffer_extend(&file, size);
        assert_true(compress2(packed, &size, piece.bytes, piece.size, Z_BEST_SPEED) == Z_OK);
        file.size = start + size;
    }
    buffer_add_u32(&file, (uint32_t)crc32_z(0, file.bytes, file.size));
    return file;
}

static bool parse(span input)
{
    problem why;
    ghost_run run;
    buffer file = frame(input);
    uint8_t *exact = duplicate(file.bytes, file.size); /* no spare room to hide an overrun */
    const bool accepted = ghost_run_parse(exact, file.size, &run, &why);
    if (accepted) {
        touch(run.steps, run.step_count * sizeof *run.steps);
        touch(run.checksums, run.checksum_count * sizeof *run.checksums);
        ghost_run_free(&run);
    }
    free(exact);
    buffer_free(&file);
    return accepted;
}

const target ghost_target = {"ghost", seed, parse};
