largest:
    movl (%rdi), %eax
    jmp next
again:
    addq $4, %rdi
    movl (%rdi), %edx
    cmpl %edx, %eax
    cmovl %edx, %eax
next:
    decl %esi
    jg again
    ret
