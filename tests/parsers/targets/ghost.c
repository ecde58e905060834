/* A ghost's run. The first piece is stored as it is, and each later one is packed. */
#include "compare/ghost/run.h"
#include "tests/parsers/targets/target.h"
#include "tests/support/testing.h"

#include <stdlib.h>
#include <zlib.h>

enum {
    HEADER_BYTES = 176
};

static const ghost_stage *stage(void)
{
    static ghost_stage *loaded;
    if (!loaded) {
        problem why;
        loaded = ghost_stage_load_in_game(FIXTURE_FOLDER "short.race", NULL, &why);
        assert_ok(loaded, why);
    }
    return loaded;
}

static void seed(void)
{
    problem why;
    ghost_run run;
    assert_ok(ghost_export(stage(), &(ghost_export_def){.name = "P\xC3\xB4le"}, &run, &why), why);
    buffer file = ghost_run_encode(&run);
    buffer pieces = {0};
    start_piece(&pieces);
    buffer_add(&pieces, file.bytes, HEADER_BYTES + run.checksum_count * sizeof *run.checksums);
    start_piece(&pieces);
    for (size_t i = 0; i < run.step_count; i++) {
        ghost_step_encode(&run.steps[i], buffer_extend(&pieces, GHOST_STEP_BYTES));
    }
    add_seed(&pieces);
    add_seed(&file);
    add_seed_files(FIXTURE_FOLDER "run.podghost");
    ghost_run_free(&run);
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
    const bool accepted = ghost_run_parse(file.bytes, file.size, &run, &why);
    if (accepted) {
        touch(run.steps, run.step_count * sizeof *run.steps);
        touch(run.checksums, run.checksum_count * sizeof *run.checksums);
        ghost_result result;
        ghost_check(stage(), &run, &result);
        ghost_result_free(&result);
        ghost_run_free(&run);
    }

    buffer_free(&file);
    return accepted;
}

const target ghost_target = {"ghost", seed, parse};
