# The port of tests/bisect/quirks_port.c divides by two.
    .intel_syntax noprefix
    .globl _halve

    .text
_halve:
    mov ecx, 1
again:
    sar eax, 2
    dec ecx     # many changes here run away, which the experiments must survive
    jnz again
    ret
