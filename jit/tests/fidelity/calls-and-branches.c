// flags: -O2
#include <stdlib.h>
#include <string.h>
#define FAR __attribute__((noinline))
struct pt {
    int x, y;
};
struct node {
    struct node *next;
    int v;
};
struct stack {
    int *t;
    int n;
};
int g, h;
static int s_count, s_mode = 3, s_written;
int other(int);
void keep(void *);
void opaque(void);

FAR static int arithmetic(int x) { return x * x + 1; }

FAR static int reads(int *p) { return *p; }

FAR static void writes(int *p) { *p = 9; }

FAR static void bumps_h(void) { h++; }

FAR int public_arithmetic(int x) { return x * x + 2; }

// across_const: loads 0, stores 1, arithmetic 1
int across_const(int *p, int x) {
    *p = 1;
    int r = arithmetic(x);
    return *p + r;
}

// across_public: loads 0, stores 1, arithmetic 0
int across_public(int *p, int x) {
    *p = 1;
    int r = public_arithmetic(x);
    return *p + r;
}

// across_reader: stores 1
int across_reader(int *p, int *q) {
    *p = 1;
    int r = reads(q);
    return *p + r;
}

// across_writer: loads 1, stores 1
int across_writer(int *p, int *q) {
    *p = 1;
    writes(q);
    return *p;
}

// across_local_writer: loads 1, stores 1, slots 1
int across_local_writer(int *p) {
    int x;
    *p = 1;
    writes(&x);
    return *p + x;
}

// lent: loads 0, stores 0
int lent(void) {
    int x = 4;
    writes(&x);
    x = 5;
    opaque();
    return x;
}

// twice_const: loads 0, stores 0, arithmetic 1
int twice_const(int x) { return arithmetic(x) + arithmetic(x); }

// twice_pure: stores 0
int twice_pure(int *p) { return reads(p) + reads(p); }

// unused_result: loads 0, stores 0, arithmetic 0
int unused_result(int x) {
    arithmetic(x);
    return x;
}

// dead_across_const: loads 0, stores 1, arithmetic 1
void dead_across_const(int *p, int x) {
    *p = 1;
    *p = arithmetic(x);
}

// never_written: loads 0, stores 0
int never_written(void) { return s_mode; }

// never_read: loads 0, stores 0
void never_read(int v) { s_written = v; }

// counter: loads 1, stores 1
int counter(void) { return ++s_count; }

// local_static: loads 1, stores 1
int local_static(void) {
    static int n;
    n++;
    n++;
    return n;
}

// tail: loads 0, stores 0
int tail(int x) { return other(x + 1); }

// not_tail: loads 0, stores 0
int not_tail(int x) { return other(x) + 1; }

// tail_blocked: loads 1, stores 1, slots 1
int tail_blocked(int x) {
    keep(&x);
    return other(x);
}

// factorial: loads 0, stores 0
int factorial(int n) { return n <= 1 ? 1 : n * factorial(n - 1); }

// length: loads 3, stores 0
int length(struct node *p) { return p ? 1 + length(p->next) : 0; }
static int apply(int (*f)(int), int x) { return f(x); }

static int add3(int x) { return x + 3; }

// through_pointer: loads 0, stores 0
int through_pointer(int x) { return apply(add3, x); }

static void push(struct stack *s, int v) { s->t[s->n++] = v; }

// local_stack: loads 0, stores 1
int local_stack(int *t) {
    struct stack s = {t, 0};
    push(&s, 1);
    push(&s, 2);
    return s.n;
}

// heap_stack: loads 3, stores 4
void heap_stack(struct stack *s) {
    push(s, 1);
    push(s, 2);
}

// diamond: loads 0, stores 1
int diamond(int *p, int c) {
    if (c)
        *p = 1;
    else
        *p = 2;
    return *p;
}

// triangle: loads 1, stores 1
int triangle(int *p, int c) {
    int a = *p;
    if (c) *p = a + 1;
    return *p;
}

// half_known: loads 0, stores 1
int half_known(int *p, int c) {
    if (c) *p = 1;
    return *p;
}

// call_one_way: loads 0, stores 1
int call_one_way(int *p, int c) {
    *p = 1;
    if (c) opaque();
    return *p;
}

// switched: loads 0, stores 1
int switched(int *p, int c) {
    switch (c) {
    case 1:
        *p = 10;
        break;
    case 2:
        *p = 27;
        break;
    default:
        *p = 3;
    }
    return *p;
}

// both_load: loads 1, stores 0
int both_load(int *p, int c, int k) {
    if (c) return *p + k;
    return *p - k;
}

// narrow_read: loads 0, stores 1
int narrow_read(int *p, int v) {
    *p = v;
    return *(unsigned char *)p;
}

// copy_then_read: loads 1, stores 1
int copy_then_read(struct pt *a, struct pt *b) {
    *a = *b;
    return a->x;
}

// fill_then_read: loads 0, stores 1, memset 0
int fill_then_read(struct pt *a) {
    memset(a, 0, sizeof *a);
    return a->y;
}

// chain: loads 4, stores 0
int chain(struct node *p) { return p->next->v + p->next->next->v; }

// only_if: loads 0, stores 0
int only_if(int *p, int c) {
    int v = *p;
    if (c) return v;
    return 0;
}

// clamp: loads 1, stores 0
void clamp(int *p) {
    if (*p > 9) *p = 9;
}

// flip: loads 0, stores 0
void flip(int *p) {
    *p = -*p;
    *p = -*p;
}

// bump3: loads 1, stores 1
void bump3(int *p) {
    ++*p;
    ++*p;
    ++*p;
}

// globals_twice: loads 2, stores 2
void globals_twice(void) {
    g++;
    h++;
    g++;
    h++;
}

// same_index: loads 1, stores 0
int same_index(int *t, int i) { return t[i] * t[i]; }

// volatile_twice: loads 2, stores 2
int volatile_twice(volatile int *p) {
    *p = 1;
    *p = 2;
    return *p + *p;
}
