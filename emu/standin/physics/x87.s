# The vector helpers, in Watcom's convention. Adding 1.5 x 2^68 to a product of two 16.16 values
# leaves it, rounded to 16.16, in the low word of the double.
    .intel_syntax noprefix

    .data
    .p2align 3
rounder:
    .quad 0x4438000000000000        # 1.5 x 2^68
two_to_the_32:
    .quad 0x41F0000000000000
two_to_the_16:
    .quad 0x40F0000000000000

    .text

.macro routine name
    .globl \name\()_
    .p2align 4
\name\()_:
.endm

.macro product a, b
    fild dword ptr [\a]
    fimul dword ptr [\b]
.endm

# Pops the x87's top, and copies its low word by way of eight spare bytes at ESP.
.macro store_low to, through
    fstp qword ptr [esp]
    mov \through, [esp]
    mov [\to], \through
.endm

# fixed dot(EAX a, EDX b)
routine dot
    sub esp, 8
    product eax, edx
    fadd qword ptr [rounder]
    product eax+4, edx+4
    faddp st(1), st
    product eax+8, edx+8
    faddp st(1), st
    fstp qword ptr [esp]
    pop eax
    add esp, 4
    ret

.macro cross_word k, next, last
    product eax+\next, edx+\last
    fadd qword ptr [rounder]
    product eax+\last, edx+\next
    fsubp st(1), st
    store_low ebx+\k, ecx
.endm

# void cross(EAX a, EDX b, EBX product)
routine cross
    push ecx
    sub esp, 8
    cross_word 0, 4, 8
    cross_word 4, 8, 0
    cross_word 8, 0, 4
    add esp, 8
    pop ecx
    ret

# void scale(EAX v, EDX s, EBX product)
routine scale
    push edx
    sub esp, 8
.irp k, 0, 4, 8
    product eax+\k, esp+8
    fadd qword ptr [rounder]
    store_low ebx+\k, edx
.endr
    add esp, 12
    ret

# fixed normalise(EAX v)
routine normalise
    push edx
    mov edx, eax
    call length_
    test eax, eax
    jz .Lno_direction
    push eax
    sub esp, 8
.irp k, 0, 4, 8
    fild dword ptr [edx+\k]
    fmul qword ptr [two_to_the_32]
    fidiv dword ptr [esp+8]
    fadd qword ptr [rounder]
    store_low edx+\k, eax
.endr
    add esp, 8
    pop eax
.Lno_direction:
    pop edx
    ret

# fixed square_root(EAX whole). Only the conversion truncates, as in compiled C.
routine square_root
    push eax
    fild dword ptr [esp]
    fsqrt
    fmul qword ptr [two_to_the_16]
    push eax
    fnstcw word ptr [esp]
    mov ax, [esp]
    or ah, 0x0C
    mov [esp+2], ax
    fldcw word ptr [esp+2]
    fistp dword ptr [esp+4]
    fldcw word ptr [esp]
    add esp, 4
    pop eax
    ret

# void set_control_word(EAX word)
routine set_control_word
    push eax
    fldcw word ptr [esp]
    pop eax
    ret
