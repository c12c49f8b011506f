margin:
    pushq %rbx
    movq %rsi, %rbx
    call score
    movq %rbx, %rdi
    movq %rax, %rbx
    call score
    subq %rax, %rbx
    movq %rbx, %rax
    popq %rbx
    ret
