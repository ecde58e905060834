# Watcom entry points for the routines with more than two arguments. Each hands its arguments to the
# C function NAME_body, which keeps EBX, ESI, EDI and EBP by itself.
    .intel_syntax noprefix
    .text

.macro watcom_entry name, arguments
    .globl \name\()_
    .p2align 4
\name\()_:
.if \arguments == 5
    push dword ptr [esp + 4]
.endif
    push ecx                        # the fourth argument, or else a register to keep
    push ebx
    push edx
    push eax
    call _\name\()_body
    add esp, 12
    pop ecx
.if \arguments == 5
    add esp, 4
    ret 4
.else
    ret
.endif
.endm

    watcom_entry roll_wheel, 5
    watcom_entry move_body, 3
    watcom_entry bounce, 5
    watcom_entry box_test, 3
    watcom_entry contact, 3
    watcom_entry impulse, 3
    watcom_entry push_apart, 3
    watcom_entry damage, 3
    watcom_entry hurt_wheel, 4
