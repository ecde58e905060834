# The way from the game into the logger and back, which leaves the processor as it found it.
    .intel_syntax noprefix
    .text
    .globl _logger_gate, _logger_return, _memcpy

    .set LAST_ERROR, 0x34           # in the thread's block

# Called with a hook's number on the stack, which it pops. Builds a saved_frame.
_logger_gate:
    pushfd
    pushad
    mov ebx, esp
    mov esi, fs:[LAST_ERROR]
    sub esp, 512
    and esp, -16
    fxsave [esp]
    fninit
    cld
    movzx eax, word ptr [esp]       # the control word
    push eax
    push ebx
    call _logger_event
    add esp, 8
    fxrstor [esp]
    mov fs:[LAST_ERROR], esi
    mov esp, ebx
    popad
    popfd
    ret 4

# A logged routine returns here. The logger fills in the address that it should have returned to.
_logger_return:
    push 0
    push -1
    call _logger_gate
    ret

_memcpy:
    push esi
    push edi
    mov edi, [esp + 12]
    mov esi, [esp + 16]
    mov ecx, [esp + 20]
    mov eax, edi
    rep movsb
    pop edi
    pop esi
    ret
