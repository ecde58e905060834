#include "emu/disasm/disasm.h"

#include <capstone.h>
#include <stdio.h>

static bool decode(csh handle, const uint8_t *code, size_t size, instruction *decoded)
{
    cs_insn *found = NULL;
    if (cs_disasm(handle, code, size, decoded->address, 1, &found) != 1) {
        return false;
    }
    decoded->size = found->size;
    snprintf(decoded->text, sizeof decoded->text, "%s%s%s", found->mnemonic,
             found->op_str[0] ? " " : "", found->op_str);
    cs_free(found, 1);
    return true;
}

bool disasm_one(const uint8_t *code, size_t size, uint32_t address, instruction *decoded)
{
    *decoded = (instruction){.address = address};
    if (size == 0) {
        return false;
    }
    csh handle = 0;
    if (cs_open(CS_ARCH_X86, CS_MODE_32, &handle) == CS_ERR_OK) {
        const bool valid = decode(handle, code, size, decoded);
        cs_close(&handle);
        if (valid) {
            return true;
        }
    }
    decoded->size = 1;
    snprintf(decoded->text, sizeof decoded->text, "db 0x%02x", code[0]);
    return false;
}
