total:
    pushq %rbx
    pushq %rbp
    pushq %r12
    xorl %ebx, %ebx     # sum
    movq %rdi, %rbp     # the next item
    movq %rsi, %r12     # how many are left
    jmp check
again:
    movq (%rbp), %rdi
    call price
    addq %rax, %rbx
    addq $8, %rbp
    subq $1, %r12
check:
    testq %r12, %r12
    jg again
    movq %rbx, %rax
    popq %r12
    popq %rbp
    popq %rbx
    ret
