#include "emu/instrument/detour.h"

#include "emu/base/bytes.h"
#include "emu/disasm/engine.h"

enum {
    OPCODE_SHORT_JUMP = 0xEB,
    OPCODE_SHORT_BRANCH = 0x70, /* plus its condition, as for the next */
    OPCODE_NEAR_BRANCH = 0x80,  /* after OPCODE_ESCAPE */
    OPCODE_ESCAPE = 0x0F,
    CONDITION_BITS = 0x0F,
};

typedef struct {
    csh handle;
    cs_insn *decoded;
    const uint8_t *bytes;
    size_t left;
    uint64_t address;
} sweep;

static sweep sweep_open(const pe_image *image, uint32_t rva)
{
    sweep code = {.address = image->base + rva};
    uint32_t available = 0;
    code.bytes = pe_bytes_at(image, rva, &available);
    code.handle = disasm_open_engine();
    code.decoded = cs_malloc(code.handle);
    code.left = code.bytes && code.decoded ? available : 0;
    return code;
}

static bool sweep_next(sweep *code)
{
    return code->left > 0 &&
           cs_disasm_iter(code->handle, &code->bytes, &code->left, &code->address, code->decoded);
}

static void sweep_close(sweep *code)
{
    if (code->decoded) {
        cs_free(code->decoded, 1);
    }
    cs_close(&code->handle);
}

static bool branch_target(const sweep *code, uint32_t *target)
{
    const cs_x86 *detail = &code->decoded->detail->x86;
    *target = (uint32_t)detail->operands[0].imm;
    return cs_insn_group(code->handle, code->decoded, CS_GRP_BRANCH_RELATIVE);
}

static void mark(const pe_image *image, bool *targets, uint32_t address)
{
    if (address - image->base < image->image_size) {
        targets[address - image->base] = true;
    }
}

static void mark_branches(const pe_image *image, const pe_section *section, bool *targets)
{
    sweep code = sweep_open(image, section->rva);
    while (code.left > 0) {
        uint32_t target = 0;
        if (!sweep_next(&code)) {
            code.bytes++;
            code.left--;
            code.address++;
        } else if (branch_target(&code, &target)) {
            mark(image, targets, target);
        }
    }
    sweep_close(&code);
}

bool *detour_find_targets(const pe_image *image)
{
    bool *targets = allocate(image->image_size, sizeof *targets);
    for (size_t i = 0; i < image->section_count; i++) {
        if (image->sections[i].executable) {
            mark_branches(image, &image->sections[i], targets);
        }
    }
    /* Switch tables, and code that rewrites its own immediates. */
    for (size_t i = 0; i < image->relocation_count; i++) {
        uint32_t available = 0;
        const uint8_t *word = pe_bytes_at(image, image->relocations[i], &available);
        if (word && available >= 4) {
            mark(image, targets, load_u32(word));
        }
    }
    return targets;
}

void placed_add_branch(placed_bytes *code, uint8_t opcode, uint32_t target)
{
    buffer_add(&code->contents, &opcode, 1);
    buffer_add_u32(&code->contents, target - (placed_end(code) + 4));
}

/* A short branch becomes a near one, since its target is now far away. */
static bool move_instruction(const sweep *from, placed_bytes *to, problem *why)
{
    const cs_insn *decoded = from->decoded;
    const uint8_t opcode = decoded->bytes[0];
    uint32_t target = 0;
    if (!branch_target(from, &target)) {
        buffer_add(&to->contents, decoded->bytes, decoded->size);
    } else if (opcode == OPCODE_CALL || opcode == OPCODE_JUMP || opcode == OPCODE_SHORT_JUMP) {
        placed_add_branch(to, opcode == OPCODE_CALL ? OPCODE_CALL : OPCODE_JUMP, target);
    } else if (opcode == OPCODE_ESCAPE || (opcode & ~CONDITION_BITS) == OPCODE_SHORT_BRANCH) {
        const uint8_t condition = decoded->bytes[opcode == OPCODE_ESCAPE] & CONDITION_BITS;
        *buffer_extend(&to->contents, 1) = OPCODE_ESCAPE;
        placed_add_branch(to, OPCODE_NEAR_BRANCH | condition, target);
    } else {
        return fail(why, "'%s %s' at 0x%X cannot be moved", decoded->mnemonic, decoded->op_str,
                    (uint32_t)decoded->address);
    }
    return true;
}

static bool move_start(sweep *from, uint32_t entry, placed_bytes *to, problem *why)
{
    while (from->address < entry + JUMP_BYTES) {
        if (!sweep_next(from)) {
            return fail(why, "there is no instruction at 0x%X", (uint32_t)from->address);
        }
        const bool ends = from->decoded->id == X86_INS_RET || from->decoded->id == X86_INS_JMP;
        if (ends && from->address < entry + JUMP_BYTES) {
            return fail(why, "it ends within the %d bytes that a jump needs", JUMP_BYTES);
        }
        if (!move_instruction(from, to, why)) {
            return false;
        }
    }
    return true;
}

bool detour_displace(const pe_image *image, const bool *targets, uint32_t entry, placed_bytes *code,
                     problem *why)
{
    sweep from = sweep_open(image, entry - image->base);
    const bool moved = move_start(&from, entry, code, why);
    const uint32_t end = (uint32_t)from.address;
    sweep_close(&from);
    if (!moved) {
        return false;
    }
    for (uint32_t address = entry + 1; address < end; address++) {
        if (targets[address - image->base]) {
            return fail(why,
                        "a jump or a pointer lands at 0x%X, inside the %u bytes that must move",
                        address, end - entry);
        }
    }
    placed_add_branch(code, OPCODE_JUMP, end);
    return true;
}
