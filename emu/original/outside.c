#include "emu/original/outside.h"

#include "emu/original/guest.h"

#include <string.h>

uint32_t original_car_at(const original *guest, uint32_t address)
{
    return instance_index(placement_cars(&guest->placed), address);
}

void original_note_stub_call(original *guest, uint32_t stub, const uint32_t *arguments)
{
    stub_note_call(&guest->stubs.stubs[stub], arguments);
}

static bool changed_through(const call_arg *before, const call_arg *after, uint32_t address,
                            uint32_t size)
{
    for (uint32_t i = 0; i < size; i++) {
        const uint32_t at = address + i - before->address;
        if (at < before->data.size && before->data.bytes[at] != after->data.bytes[at]) {
            return true;
        }
    }
    return false;
}

/* A buffer that lies inside the state is a copy of its own when the call is replayed alone. What
 * the routine wrote through it therefore belongs to the buffer, and not to the state. */
void original_separate_buffers(const original *guest, const call_frame *entry, call_frame *exit)
{
    const state_codec *codec = &guest->codec;
    const uint32_t word_count = layout_word_count(&codec->words);
    for (uint32_t i = 0; i < exit->arg_count; i++) {
        const call_arg *before = &entry->args[i];
        const call_arg *after = &exit->args[i];
        const size_t size = before->data.size;
        if (size == 0 || memcmp(before->data.bytes, after->data.bytes, size) == 0) {
            continue;
        }
        for (uint32_t word = 0; word < word_count; word++) {
            const uint32_t address = codec->slots[word].address;
            if (address != 0 && exit->state[word] != entry->state[word] &&
                changed_through(before, after, address, codec_word_size(codec, word))) {
                exit->state[word] = entry->state[word];
            }
        }
    }
}
