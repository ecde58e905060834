/* A trace. A piece is a chunk's kind, its count of items, and its contents, unpacked. A piece of
 * the index's kind is laid over the index with XOR. */
#include "compare/trace/trace.h"

#include "compare/trace/index.h"
#include "emu/base/bytes.h"
#include "tests/parsers/targets/target.h"
#include "tests/support/testing.h"

#include <stdlib.h>
#include <string.h>

static void add_unpacked(const char *path)
{
    problem why;
    chunk_source source;
    trace_index index = {0};
    buffer seed = {0};
    buffer contents = {0};
    assert_ok(chunk_source_open(&source, path, &why) && index_read(&source, &index, &why), why);
    for (uint32_t kind = CHUNK_HEADER; kind < CHUNK_INDEX; kind++) {
        for (size_t i = 0; i < index.of[kind].count; i++) {
            const listed_chunk *chunk = &index.of[kind].chunks[i];
            assert_ok(chunk_read(&source, &chunk->place, &contents, &why), why);
            start_piece(&seed);
            buffer_add_u32(&seed, kind);
            buffer_add_u32(&seed, chunk->count);
            buffer_add(&seed, contents.bytes, kind == CHUNK_LEVEL ? 8 : contents.size);
        }
    }
    add_seed(&seed);
    buffer_free(&contents);
    index_free(&index);
    chunk_source_close(&source);
}

/* A bundled trace's header and first steps, with few fields, since a whole one is slow to parse. */
static void add_small_trace(void)
{
    enum {
        FIELD_STRIDE = 40,
        STEPS = 20
    };
    problem why;
    trace_reader *reader = trace_open("traces/drop.podtrace", &why);
    assert_ok(reader, why);
    trace_header header = *trace_header_of(reader);
    const layout all = header.words;
    header.words = (layout){.cars = 2};
    header.race_text = NULL;
    for (uint32_t i = 0; i < all.global_count + all.car_field_count; i += FIELD_STRIDE) {
        assert_ok(layout_add(&header.words, &all.fields[i], &why), why);
    }
    const char *path = as_file("", 0);
    trace_writer *writer = trace_create(path, &header, &why);
    assert_ok(writer, why);
    for (uint64_t i = 0; i < STEPS; i++) {
        trace_step step;
        assert_ok(trace_read_step(reader, i, &step, &why) &&
                      trace_add_step(writer, step.state, step.state, &why),
                  why);
    }
    assert_ok(trace_finish(writer, &why), why);
    add_unpacked(path);
    add_seed_files(path);
    layout_free(&header.words);
    trace_close(reader);
}

static void seed(void)
{
    add_small_trace();
    add_unpacked(FIXTURE_FOLDER "calls.podtrace");
    add_unpacked("traces/cases/damage-limits.podtrace");
    add_unpacked("traces/cases/track-edges.podtrace");
}

static void write_chunks(span input, chunk_sink *sink)
{
    problem why;
    buffer index = {0};
    preamble_write(sink, &why);
    for (span piece; next_piece(&input, &piece);) {
        const chunk_kind kind = next_number(&piece) % CHUNK_TAIL;
        const uint32_t count = next_number(&piece);
        if (kind == CHUNK_INDEX) {
            for (size_t i = 0; i < piece.size && count + i < index.size; i++) {
                index.bytes[count + i] ^= piece.bytes[i];
            }
            continue;
        }
        buffer_add(&index, chunk_tag(kind), TAG_SIZE);
        buffer_add_u32(&index, count);
        buffer_add_u32(&index, (uint32_t)sink->offset);
        buffer_add_u32(&index, 0);
        chunk_write(sink, kind, piece.bytes, piece.size, &why);
    }
    uint8_t tail[8] = {0};
    store_u32(tail, (uint32_t)sink->offset);
    chunk_write(sink, CHUNK_INDEX, index.bytes, index.size, &why);
    chunk_write(sink, CHUNK_TAIL, tail, sizeof tail, &why);
    buffer_free(&index);
}

static const char *framed(span input)
{
    char *bytes = NULL;
    size_t size = 0;
    chunk_sink sink = {.stream = open_memstream(&bytes, &size)};
    write_chunks(input, &sink);
    fclose(sink.stream);
    buffer_free(&sink.packed);
    const char *path = as_file(bytes, size);
    free(bytes);
    return path;
}

static bool read_items(trace_reader *reader)
{
    problem why;
    const trace_header *header = trace_header_of(reader);
    bool sound = trace_check(reader, &why);
    for (uint64_t i = 0; sound && trace_has_states(reader) && i <= trace_step_count(reader); i++) {
        trace_step step;
        sound = trace_read_step(reader, i, &step, &why);
        if (sound) {
            touch(step.inputs, layout_fed_count(&header->words) * sizeof *step.inputs);
        }
    }
    for (uint64_t i = 0; sound && i < trace_call_count(reader); i++) {
        trace_call call;
        sound = trace_read_call(reader, i, &call, &why);
        if (sound) {
            free(call_frame_text(call.entry, &header->routines[call.entry->routine]));
        }
    }
    return sound;
}

static bool parse(span input)
{
    problem why;
    trace_reader *reader =
        trace_open(has_pieces(input) ? framed(input) : as_file(input.bytes, input.size), &why);
    const bool sound = reader && read_items(reader);
    trace_close(reader);
    return sound;
}

const target trace_target = {"trace", seed, parse};
