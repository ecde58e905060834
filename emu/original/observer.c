/* Turns the entry and the return of a profile's routines into call frames. */
#include "emu/base/bytes.h"
#include "emu/original/guest.h"
#include "emu/original/outside.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    original *guest;
    uint32_t routine;
    bool hooked;
} watched_routine;

typedef struct {
    call_frame entry;
    uint32_t raw[SIGNATURE_MAX_ARGS]; /* the arguments as the guest passed them */
} open_call;

struct watcher {
    call_observer observer;
    watched_routine *routines;
    open_call *calls; /* kept, with their storage, for the next call at each depth */
    size_t deepest;
    size_t depth;
    call_frame exit;
};

static bool buffer_size(const machine *cpu, const parameter *described, const uint32_t *raw,
                        uint32_t *size, problem *why)
{
    uint32_t items = described->length;
    if (described->length_from != LENGTH_CONSTANT) {
        items = raw[described->length];
    }
    if (described->length_from == LENGTH_IN_POINTEE) {
        const uint8_t *pointee = machine_memory(cpu, items, 4);
        if (!pointee) {
            return fail(why, "its length, at 0x%X, is outside the original's memory", items);
        }
        items = load_u32(pointee);
    }
    if ((uint64_t)items * described->item_size > CALL_MAX_BUFFER_BYTES) {
        return fail(why, "its %s items pass the limit of %d MiB", with_commas(items).text,
                    CALL_MAX_BUFFER_BYTES >> 20);
    }
    *size = items * described->item_size;
    return true;
}

static bool capture_argument(const original *guest, const parameter *described, const uint32_t *raw,
                             uint32_t index, call_arg *arg, problem *why)
{
    const uint32_t passed = raw[index];
    arg->data.size = 0;
    if (described->kind == ARG_VALUE) {
        arg->value = passed;
        return true;
    }
    if (described->kind == ARG_CAR) {
        arg->value = instance_index(placement_cars(&guest->placed), passed);
        return arg->value != NULL_INDEX || fail(why, "0x%X is not the address of a car", passed);
    }
    arg->value = passed != 0;
    arg->address = passed;
    uint32_t size = 0;
    if (passed != 0 && !buffer_size(guest->cpu, described, raw, &size, why)) {
        return false;
    }
    if (size == 0) {
        return true;
    }
    const uint8_t *bytes = machine_memory(guest->cpu, passed, size);
    if (!bytes) {
        return fail(why, "%u bytes at 0x%X are outside the original's memory", size, passed);
    }
    buffer_add(&arg->data, bytes, size);
    return true;
}

static state_scope scope_of(const profile_routine *routine, const call_frame *entry)
{
    state_scope scope = routine->touches;
    for (uint32_t i = 0; routine->touches_arguments && i < entry->arg_count; i++) {
        if (routine->declared.parameters[i].kind == ARG_CAR) {
            scope.cars |= UINT32_C(1) << entry->args[i].value;
        }
    }
    return scope;
}

static void serve(original *guest, const profile_routine *routine, call_frame *call)
{
    const call_observer *observer = &guest->watching->observer;
    observer->serve(observer->user, call);
    codec_write(&guest->codec, call->scope, call->state);
    for (uint32_t i = 0; i < call->arg_count; i++) {
        const call_arg *arg = &call->args[i];
        const uint32_t size = (uint32_t)arg->data.size;
        uint8_t *bytes = machine_memory_for(guest->cpu, arg->address, size, ACCESS_WRITE);
        if (size > 0 && bytes != NULL) {
            memcpy(bytes, arg->data.bytes, size);
            machine_note_written(guest->cpu, arg->address, size);
        }
    }
    /* Under Watcom's convention a caller may rely on EAX if it carries nothing either way. */
    const uint32_t eax =
        routine->declared.has_result ? call->result : machine_register(guest->cpu, GUEST_EAX);
    machine_serve(guest->cpu, routine->convention, call->arg_count, eax);
}

static void entered(machine *cpu, void *user)
{
    const watched_routine *watched = user;
    original *guest = watched->guest;
    watcher *watching = guest->watching;
    const profile_routine *routine = &guest->parsed->routines[watched->routine];
    if (watching->depth == watching->deepest) {
        (void)APPEND(watching->calls, watching->deepest);
    }
    open_call *call = &watching->calls[watching->depth++];
    call_frame *entry = &call->entry;
    entry->routine = watched->routine;
    entry->arg_count = routine->declared.parameter_count;
    machine_arguments(cpu, routine->convention, call->raw, entry->arg_count);
    for (uint32_t i = 0; i < entry->arg_count; i++) {
        const parameter *described = &routine->declared.parameters[i];
        problem why;
        if (!capture_argument(guest, described, call->raw, i, &entry->args[i], &why)) {
            machine_abort(cpu, "argument '%s' of %s: %s", described->name, routine->declared.name,
                          why.text);
            return;
        }
    }
    entry->scope = watching->observer.whole_state ? WHOLE_STATE : scope_of(routine, entry);
    guest_read_scope(guest, entry);
    if (watching->observer.serve) {
        watching->depth--;
        serve(guest, routine, entry);
    } else if (watching->observer.entered) {
        watching->observer.entered(watching->observer.user, entry);
    }
}

static void returned(machine *cpu, void *user)
{
    original *guest = ((const watched_routine *)user)->guest;
    watcher *watching = guest->watching;
    const open_call *call = &watching->calls[--watching->depth];
    guest_capture_return(guest, &call->entry, call->raw, machine_register(cpu, GUEST_EAX),
                         &watching->exit);
    if (watching->observer.whole_state) {
        original_separate_buffers(guest, &call->entry, &watching->exit);
    }
    watching->observer.returned(watching->observer.user, &call->entry, &watching->exit);
}

void watcher_unwind(watcher *watching)
{
    if (watching) {
        watching->depth = 0;
    }
}

static void stop_observing(original *guest)
{
    watcher *watching = guest->watching;
    for (size_t i = 0; i < guest->parsed->routine_count; i++) {
        if (watching->routines[i].hooked) {
            machine_unhook_routine(guest->cpu, guest->parsed->routines[i].address);
        }
    }
    for (size_t i = 0; i < watching->deepest; i++) {
        call_frame_free(&watching->calls[i].entry);
    }
    call_frame_free(&watching->exit);
    free(watching->calls);
    free(watching->routines);
    free(watching);
    guest->watching = NULL;
}

void original_observe(original *guest, const call_observer *observer)
{
    if (guest->watching) {
        stop_observing(guest);
    }
    if (!observer) {
        return;
    }
    watcher *watching = guest->watching = allocate(1, sizeof *watching);
    watching->observer = *observer;
    watching->routines = allocate(guest->parsed->routine_count, sizeof *watching->routines);
    for (uint32_t i = 0; i < guest->parsed->routine_count; i++) {
        watched_routine *watched = &watching->routines[i];
        const machine_hook hook = {.entered = entered, .returned = returned, .user = watched};
        *watched = (watched_routine){.guest = guest, .routine = i};
        if (!observer->routines || observer->routines[i]) {
            watched->hooked =
                machine_hook_routine(guest->cpu, guest->parsed->routines[i].address, &hook);
        }
    }
}
