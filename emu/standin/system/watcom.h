/* Watcom's register convention, for a compiler that does not have it.
 *
 * Arguments go in EAX, EDX, EBX and ECX, then on the stack, which the callee pops. The result is in
 * EAX, and the callee keeps every other register. The routine `name` has the symbol `name_`. */
#ifndef STANDIN_WATCOM_H
#define STANDIN_WATCOM_H

#include <stdint.h>

/* Starts a file's uninitialised data on a new page, so that .bss can be split from DGROUP. */
#define IN_BSS _Alignas(4096)

/* Puts a constant among the instructions, where Watcom keeps its switch tables. */
#define IN_CODE __attribute__((section(".switch")))

/* Leaves neither a call nor a symbol, at any optimisation level. */
#define INLINE static inline __attribute__((always_inline))

/* Follows the prototype of a routine with at most two arguments, which clang can compile itself. */
#define WATCOM(name) \
    __asm__(#name "_") __attribute__((regparm(2), stdcall, no_caller_saved_registers, noinline))

/* Each calls a routine with a longer signature, and gives EAX. The entry point is in assembly. */
#define WATCOM_CALL_3(name, a, b, c) WATCOM_CALL(name, "", a, b, c, , )
#define WATCOM_CALL_4(name, a, b, c, d) WATCOM_CALL(name, "", a, b, c, WATCOM_ECX(d), )
#define WATCOM_CALL_5(name, a, b, c, d, e) \
    WATCOM_CALL(name, "pushl %[last]\n", a, b, c, WATCOM_ECX(d), [last] "g"(e))

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are pieces of an asm statement
#define WATCOM_ECX(value) , "+c"((int32_t){(int32_t)(value)})
#define WATCOM_CALL(name, push, a, b, c, fourth, fifth)                \
    ({                                                                 \
        int32_t eax = (int32_t)(a);                                    \
        int32_t edx = (int32_t)(b);                                    \
        int32_t ebx = (int32_t)(c);                                    \
        __asm__ volatile(push "call " #name "_"                        \
                         : "+a"(eax), "+d"(edx), "+b"(ebx)fourth:fifth \
                         : "memory", "cc");                            \
        eax;                                                           \
    })
// NOLINTEND(bugprone-macro-parentheses)

#endif
