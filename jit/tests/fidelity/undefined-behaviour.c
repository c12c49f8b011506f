// flags: -O2
#include <limits.h>
#include <stddef.h>
#include <string.h>
#include <stdlib.h>
#include <stdatomic.h>
struct dev {
    int id;
    int *q;
};
void use(int);
int g;
atomic_int flag;

// plus_one: asm movl $1, %eax; ret
int plus_one(int x) { return x + 1 > x; }

// minus_one: asm movl $1, %eax; ret
int minus_one(int x) { return x - 1 < x; }

// plus_100: asm xorl %eax, %eax; ret
int plus_100(int x) { return x + 100 < x; }

// plus_long: asm xorl %eax, %eax; ret
int plus_long(long x) { return x + 1 < x; }

// plus_y: asm movl %esi, %eax; shrl $31, %eax; ret
int plus_y(int x, int y) { return x + y < x; }

// plus_unsigned: asm xorl %eax, %eax; cmpl $-1, %edi; setne %al; ret
int plus_unsigned(unsigned x) { return x + 1 > x; }

// plus_short: asm movl $1, %eax; ret
int plus_short(short x) { return x + 1 > x; }

// both_sides: asm xorl %eax, %eax; cmpl %esi, %edi; setl %al; ret
int both_sides(int x, int y) { return x + 5 < y + 5; }

// double_half: asm movl %edi, %eax; ret
int double_half(int x) { return x * 2 / 2; }

// times_div: asm leal (%rdi,%rdi,2), %eax; ret
int times_div(int x) { return x * 12 / 4; }

// times_back: asm movl $1, %eax; ret
int times_back(int x) { return x * 7 / 7 == x; }

// mul_check: asm xorl %eax, %eax; ret
int mul_check(int x, int y) { return x * y / y != x; }

// times_sign: asm xorl %eax, %eax; testl %edi, %edi; setg %al; ret
int times_sign(int x) { return x * 4 > 0; }

// times_zero: asm xorl %eax, %eax; testl %edi, %edi; sete %al; ret
int times_zero(int x) { return x * 3 == 0; }

// abs_negative: asm xorl %eax, %eax; ret
int abs_negative(int x) { return abs(x) < 0; }

// own_abs: asm xorl %eax, %eax; ret
int own_abs(int x) {
    int a = x < 0 ? -x : x;
    return a < 0;
}

// negated: asm xorl %eax, %eax; testl %edi, %edi; sete %al; ret
int negated(int x) { return -x == x; }

// square: asm movl $1, %eax; ret
int square(int x) { return x * x >= 0; }

// is_max: asm xorl %eax, %eax; ret
int is_max(int x) { return x + 1 == INT_MIN; }

// difference: asm xorl %eax, %eax; cmpl %esi, %edi; setg %al; ret
int difference(int a, int b) { return a - b > 0; }

// pointer_wrap_constant: asm xorl %eax, %eax; ret
int pointer_wrap_constant(char *p) { return p + 100 < p; }

// null_after: loads 1, stores 0
// null_after: asm movl (%rdi), %eax; ret
int null_after(struct dev *d) {
    int id = d->id;
    if (!d) return -1;
    return id;
}

// null_after_second: loads 2, stores 0
int null_after_second(struct dev *d) {
    int *q = d->q;
    if (!d) return -1;
    return *q;
}

// null_after_store: loads 0, stores 1
// null_after_store: asm movl $1, (%rdi); xorl %eax, %eax; ret
int null_after_store(int *p) {
    *p = 1;
    return p == NULL;
}

// null_after_memcpy: loads 1, stores 1
// null_after_memcpy: asm movl (%rsi), %eax; movl %eax, (%rdi); xorl %eax, %eax; ret
int null_after_memcpy(int *p, int *q) {
    memcpy(p, q, 4);
    return !p;
}

static int checked(int *p) { return p ? *p : 0; }

// null_inlined: loads 1, stores 0
// null_inlined: asm movl (%rdi), %eax; addl %eax, %eax; ret
int null_inlined(int *p) {
    int v = *p;
    return v + checked(p);
}

// local_address: asm movl $1, %eax; ret
int local_address(void) {
    int x;
    int *p = &x;
    return p != NULL;
}

// global_address: asm movl $1, %eax; ret
int global_address(void) {
    int *p = &g;
    return p != NULL;
}

// uninit_branch: asm movl $42, %eax; ret
int uninit_branch(int c) {
    int x;
    if (c) x = 42;
    return x;
}

// trip: asm movl $10, %eax; ret
int trip(int a) {
    int c = 0;
    for (int i = a; i < a + 10; i++) c++;
    return c;
}

// relaxed_twice: loads 2, stores 0
int relaxed_twice(void) {
    return atomic_load_explicit(&flag, memory_order_relaxed) +
           atomic_load_explicit(&flag, memory_order_relaxed);
}

// across_acquire: loads 3, stores 0
int across_acquire(int *p) {
    int a = *p;
    atomic_load_explicit(&flag, memory_order_acquire);
    return a + *p;
}

// publish: loads 0, stores 3
// publish: asm movl $1, (%rdi); movl $1, flag(%rip); movl $2, (%rdi); ret
void publish(int *p) {
    *p = 1;
    atomic_store_explicit(&flag, 1, memory_order_release);
    *p = 2;
}

// bool_value: loads 1, stores 0
int bool_value(_Bool *b) { return *b ? 1 : 0; }

// twice: asm leal (%rdi,%rdi), %eax; ret
int twice(int x) { return x + x; }

// times5: asm leal (%rdi,%rdi,4), %eax; ret
int times5(int a) { return a * 5; }

// half: asm movl %edi, %eax; shrl %eax; ret
unsigned half(unsigned a) { return a / 2; }

// mod8: asm movl %edi, %eax; andl $7, %eax; ret
unsigned mod8(unsigned a) { return a % 8; }

// is_odd: asm movl %edi, %eax; andl $1, %eax; ret
int is_odd(int a) { return a % 2 != 0; }

// element: asm movl 8(%rdi,%rsi,4), %eax; ret
int element(int *t, long i) { return t[i + 2]; }

// add_to: asm addq %rsi, (%rdi); ret
void add_to(long *p, long v) { *p += v; }

// negative: asm movl %edi, %eax; shrl $31, %eax; ret
int negative(int x) { return x < 0; }

// extend: asm movslq %edi, %rax; ret
long extend(int x) { return x; }

// identity: asm movl %edi, %eax; ret
int identity(int x) { return (x ^ 5) ^ 5; }

// cancel: asm movl %esi, %eax; ret
int cancel(int x, int y) { return x + y - x; }
