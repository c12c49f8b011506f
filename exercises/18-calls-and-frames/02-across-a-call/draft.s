total:
    pushq %rbx
    xorl %ebx, %ebx     # sum
    movq %rdi, %rcx     # the next item
    jmp check
again:
    movq (%rcx), %rdi
    call price
    addq %rax, %rbx
    addq $8, %rcx
    subq $1, %rsi
check:
    testq %rsi, %rsi
    jg again
    movq %rbx, %rax
    popq %rbx
    ret
