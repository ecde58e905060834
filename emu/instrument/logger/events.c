/* What happens when the game enters a hooked routine, or returns from one. */
#include "emu/instrument/logger/logger.h"

#include <cpuid.h>

/* The stack, as gate.s leaves it. */
typedef struct {
    uint32_t registers[SAVED_REGISTERS];
    uint32_t flags;
    uint32_t resume;
    uint32_t hook; /* TABLE_NONE at a return */
    uint32_t return_address;
    uint32_t stack[];
} saved_frame;

typedef struct {
    uint32_t hook;
    uint32_t return_address;
    uint32_t return_slot; /* where on the stack that address was */
    uint32_t arguments[LOG_MAX_ARGUMENTS];
    uint32_t sizes[LOG_MAX_ARGUMENTS];
} open_call;

typedef WINAPI int32_t virtual_protect(uint32_t address, uint32_t size, uint32_t protection,
                                       uint32_t *old);

void logger_event(saved_frame *frame, uint32_t control_word);
void logger_return(void);

logger_table logger_setup;

static uint32_t logged_thread;
static open_call calls[LOG_MAX_DEPTH];
static uint32_t depth;

static const table_hook *hook_of(uint32_t number)
{
    return (const table_hook *)at_address(logger_setup.hooks) + number;
}

static uint32_t this_thread(void)
{
    uint32_t id = 0;
    __asm__("movl %%fs:0x24, %0" : "=r"(id));
    return id + 1; /* never 0, which stands for no thread */
}

static void log_header(void)
{
    record_begin(LOG_HEADER);
    record_add(logger_setup.image_sha256, LOG_SHA256_BYTES);
    record_add_word(logger_setup.fingerprint);
    for (uint32_t leaf = 0x80000002; leaf <= 0x80000004; leaf++) {
        uint32_t name[4] = {0};
        __get_cpuid(leaf, &name[0], &name[1], &name[2], &name[3]);
        record_add(name, sizeof name);
    }
    record_end();
}

static void redirect_imports(void)
{
    virtual_protect *protect = IMPORTED(virtual_protect, IMPORT_VIRTUAL_PROTECT);
    const table_redirect *redirects = at_address(logger_setup.redirects);
    for (uint32_t i = 0; i < logger_setup.redirect_count; i++) {
        uint32_t *slot = at_address(redirects[i].slot);
        uint32_t old = 0;
        if (protect(redirects[i].slot, sizeof *slot, PAGE_EXECUTE_READWRITE, &old)) {
            *(uint32_t *)at_address(redirects[i].target) = *slot;
            *slot = redirects[i].thunk;
            protect(redirects[i].slot, sizeof *slot, old, &old);
        }
    }
}

/* The log starts once there is a race, and follows only the thread that started it. */
static bool is_logging(uint32_t hook)
{
    const bool may_start = logger_setup.first_hook == TABLE_NONE || logger_setup.first_hook == hook;
    if (may_start && __sync_bool_compare_and_swap(&logged_thread, 0, this_thread())) {
        if (!memory_has_areas()) {
            logged_thread = 0;
        } else if (writer_open()) {
            log_header();
            memory_log_snapshot();
            redirect_imports();
        }
    }
    return logged_thread == this_thread() && writer_works();
}

static uint32_t argument_of(const saved_frame *frame, const table_argument *described)
{
    return described->source < SAVED_FIRST_ON_STACK
               ? frame->registers[described->source]
               : frame->stack[described->source - SAVED_FIRST_ON_STACK];
}

static uint32_t buffer_size(const table_argument *described, const uint32_t *arguments)
{
    uint32_t items = described->length_argument == TABLE_NONE
                         ? described->items
                         : arguments[described->length_argument];
    if ((described->length_behind && !memory_word(items, &items)) ||
        items > TABLE_MAX_BUFFER_BYTES / described->item_size) {
        return LOG_UNREADABLE;
    }
    return items * described->item_size;
}

static void log_moment(log_kind kind, const saved_frame *frame, uint32_t control_word)
{
    const open_call *call = &calls[depth];
    record_begin(kind);
    record_add_word(call->hook);
    record_add_word(depth);
    record_add_word(control_word);
    record_add_word(frame->registers[SAVED_EAX]);
    record_add_word(hook_of(call->hook)->argument_count);
    for (uint32_t i = 0; i < hook_of(call->hook)->argument_count; i++) {
        const bool readable =
            call->sizes[i] != LOG_UNREADABLE && memory_readable(call->arguments[i], call->sizes[i]);
        record_add_word(call->arguments[i]);
        record_add_word(readable ? call->sizes[i] : LOG_UNREADABLE);
        record_add(at_address(call->arguments[i]), readable ? call->sizes[i] : 0);
    }
    if (kind != LOG_STUB) {
        memory_add_areas();
    }
    record_end();
}

static void note_call(const saved_frame *frame)
{
    const table_hook *hook = hook_of(frame->hook);
    open_call *call = &calls[depth];
    call->hook = frame->hook;
    call->return_address = frame->return_address;
    call->return_slot = (uint32_t)&frame->return_address;
    for (uint32_t i = 0; i < hook->argument_count; i++) {
        call->arguments[i] = argument_of(frame, &hook->arguments[i]);
    }
    memory_forget();
    for (uint32_t i = 0; i < hook->argument_count; i++) {
        const bool has_data = hook->arguments[i].item_size > 0 && call->arguments[i] != 0;
        call->sizes[i] = has_data ? buffer_size(&hook->arguments[i], call->arguments) : 0;
    }
}

/* A jump back to a routine's own entry is a loop, and not a call. */
static bool is_loop(const saved_frame *frame)
{
    return depth > 0 && calls[depth - 1].hook == frame->hook &&
           frame->return_address == (uint32_t)logger_return &&
           calls[depth - 1].return_slot == (uint32_t)&frame->return_address;
}

static void enter(saved_frame *frame, uint32_t control_word)
{
    uint32_t *left = (uint32_t *)at_address(logger_setup.calls_left) + frame->hook;
    if (*left == 0 || !is_logging(frame->hook) || depth == LOG_MAX_DEPTH || is_loop(frame)) {
        return;
    }
    *left -= *left != TABLE_NONE;
    note_call(frame);
    log_moment(LOG_ENTRY, frame, control_word);
    frame->return_address = (uint32_t)logger_return;
    depth++;
}

/* Only what a logged call does counts: the menus may make sounds too. */
static void enter_stub(const saved_frame *frame, uint32_t control_word)
{
    if (logged_thread == this_thread() && depth > 0 && depth < LOG_MAX_DEPTH) {
        note_call(frame);
        log_moment(LOG_STUB, frame, control_word);
    }
}

/* The call that returns is the outermost whose return address has left the stack. Any inside it
 * were left by a longjmp. Calls joined by a tail jump share a slot, and return in turn. */
static void leave(saved_frame *frame, uint32_t control_word)
{
    depth--;
    for (uint32_t outer = depth;
         outer-- > 0 && calls[outer].return_slot < (uint32_t)frame->stack;) {
        if (calls[outer].return_slot > calls[depth].return_slot) {
            depth = outer;
        }
    }
    frame->return_address = calls[depth].return_address;
    memory_forget();
    log_moment(LOG_RETURN, frame, control_word);
}

void logger_event(saved_frame *frame, uint32_t control_word)
{
    if (frame->hook == TABLE_NONE) {
        leave(frame, control_word);
    } else if (hook_of(frame->hook)->stub != 0) {
        enter_stub(frame, control_word);
    } else {
        enter(frame, control_word);
    }
}
