# Uses each kind of directive, and prints what comes of them.
        .file   1 "macros.c"
        .include "count.inc"

        .macro  accumulate into, amount=1
        .if     \amount > 0
        addl    $\amount, \into
        accumulate \into, (\amount-1)
        .endif
        .endm

        .text
        .globl  main
        .type   main, @function
main:   .cfi_startproc
        .loc    1 7 3
        pushq   %rbx; .cfi_adjust_cfa_offset 8
        .cfi_offset %rbx, -16
        xorl    %esi, %esi
        accumulate %esi, COUNT
        jnz     2f              /* too far for a short branch */
1:      .rept   150
        ud2
        .endr
2:      movl    skipped(%rip), %edx
        .pushsection .rodata.str1.1, "aMS", @progbits, 1
.Lformat: .asciz "sum %d, %d bytes skipped\n"
        .popsection
        leaq    .Lformat(%rip), %rdi
        movb    $'0' - 48, %al
        call    printf@PLT
        xorl    %eax, %eax
        popq    %rbx
        .cfi_def_cfa_offset 8
        ret
        .cfi_endproc
        .size   main, . - main

        .data
        .p2align 2
skipped: .long  2b - 1b
