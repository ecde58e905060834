/* standin.exe LEVEL INPUTS [--wall-clock]: plays a level from a file of inputs. */
#include "emu/standin/game/game.h"
#include "emu/standin/system/console.h"
#include "emu/standin/system/win32.h"

enum {
    START_UP_CONTROL_WORD = 0x037F,
    RACE_CONTROL_WORD = 0x027F,
    INPUTS_MAGIC = 0x49444F50, /* "PODI" */
    LONGEST_SLEEP = LONGEST_FRAME / FRAME_UNIT + 1,
};

typedef struct {
    const char *level, *inputs;
    bool wall_clock;
} Options;

typedef struct {
    uint32_t magic;
    int32_t cars;
} InputsHeader;

typedef struct {
    int32_t milliseconds;
    Controls controls[]; /* for each car */
} Frame;

typedef struct {
    int32_t steps;
    uint32_t milliseconds;
} Totals;

void set_control_word(uint32_t word) WATCOM(set_control_word);
_Noreturn void program_entry(void);

static bool same_text(const char *a, const char *b)
{
    for (; *a == *b; a++, b++) {
        if (*a == '\0') {
            return true;
        }
    }
    return false;
}

static Options read_options(void)
{
    Options options = {0};
    char *line = GetCommandLineA();
    take_argument(&line); /* the program's name */
    int paths = 0;
    for (const char *word = take_argument(&line); word; word = take_argument(&line)) {
        if (same_text(word, "--wall-clock")) {
            options.wall_clock = true;
        } else if (paths++ == 0) {
            options.level = word;
        } else {
            options.inputs = word;
        }
    }
    if (paths != 2) {
        fail("usage", "standin.exe LEVEL INPUTS [--wall-clock]");
    }
    return options;
}

static uint32_t frame_size(void)
{
    return sizeof(Frame) + (uint32_t)car_count * sizeof(Controls);
}

static File read_inputs(const char *path)
{
    const File file = read_whole_file(path);
    const InputsHeader *header = file.bytes;
    if (file.size < sizeof *header || header->magic != INPUTS_MAGIC) {
        fail(path, "not a file of inputs: it does not start with PODI and a number of cars");
    }
    if (header->cars != car_count) {
        fail(path, "the number of cars is not the level's");
    }
    if ((file.size - sizeof *header) % frame_size() != 0) {
        fail(path, "the last frame is cut short");
    }
    return file;
}

/* Sleeps until about `wanted` milliseconds after the last frame, and gives those that passed. */
static int32_t wait_for_frame(uint32_t *last_frame, int32_t wanted)
{
    const int32_t early = clamp(wanted, 0, LONGEST_SLEEP) - (int32_t)(timeGetTime() - *last_frame);
    if (early > 0) {
        Sleep((uint32_t)early);
    }
    const uint32_t passed = timeGetTime() - *last_frame;
    *last_frame += passed;
    return (int32_t)passed;
}

static void play_frame(const Controls *controls, int32_t milliseconds, Totals *totals)
{
    const uint32_t began = timeGetTime();
    frame_time = milliseconds * FRAME_UNIT;
    for (int32_t i = 0; i < car_count; i++) {
        cars[i].input = controls[i];
    }
    for (int32_t left = steps_in_frame(frame_time); left > 0; left--) {
        step();
        display_update();
        totals->steps++;
    }
    totals->milliseconds += timeGetTime() - began;
}

static Totals play(File inputs, bool wall_clock)
{
    Totals totals = {0};
    uint32_t last_frame = timeGetTime();
    for (uint32_t at = sizeof(InputsHeader); at < inputs.size; at += frame_size()) {
        const Frame *frame = (const Frame *)((const char *)inputs.bytes + at);
        const int32_t milliseconds =
            wall_clock ? wait_for_frame(&last_frame, frame->milliseconds) : frame->milliseconds;
        play_frame(frame->controls, milliseconds, &totals);
    }
    return totals;
}

static void print_results(Totals totals)
{
    print_number("steps ", totals.steps);
    print_number("\nmilliseconds ", (int32_t)totals.milliseconds);
    for (int32_t i = 0; i < car_count; i++) {
        print_number("\ncar ", i);
        print_number(" place ", cars[i].race.place);
        print_number(" lap ", cars[i].race.lap);
        print_number(" position ", cars[i].position.x);
        print_number(" ", cars[i].position.y);
        print_number(" ", cars[i].position.z);
    }
    print("\n");
}

_Noreturn void program_entry(void)
{
    const Options options = read_options();
    set_control_word(START_UP_CONTROL_WORD);
    start_up();
    set_control_word(RACE_CONTROL_WORD);

    const File level = read_whole_file(options.level);
    if (!load_level(level.bytes, level.size)) {
        fail(options.level, level_fault(level.bytes, level.size));
    }
    print_results(play(read_inputs(options.inputs), options.wall_clock));
    ExitProcess(0);
}
