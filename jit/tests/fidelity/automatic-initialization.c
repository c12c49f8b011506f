// flags: -O2 -ftrivial-auto-var-init=zero
#include <string.h>
struct pt {
    int x, y;
};
struct padded {
    char c;
    long l;
};
struct big {
    long v[50];
};
void keep(void *);
void use(int);
int get(int *);
struct big make_big(void);

// scalar: stores 0, slots 0
int scalar(int a) {
    int x;
    x = a + 1;
    return x;
}

// both_ways: stores 1, slots 1
int both_ways(int c) {
    int x;
    if (c)
        x = 1;
    else
        x = 2;
    keep(&x);
    return 0;
}

// one_way: stores 1, slots 1
int one_way(int c) {
    int x;
    if (c) x = 1;
    keep(&x);
    return 0;
}

// out_parameter: stores 1, slots 1
int out_parameter(void) {
    int x;
    get(&x);
    return x;
}

static void set(int *p, int v) { *p = v; }

// inlined_writer: stores 1, slots 1
int inlined_writer(int a) {
    int x;
    set(&x, a);
    keep(&x);
    return 0;
}
__attribute__((noinline)) static void set_far(int *p, int v) { *p = v; }

// distant_writer: slots 1
int distant_writer(int a) {
    int x;
    set_far(&x, a);
    keep(&x);
    return 0;
}

// all_fields: stores 2, slots 1
void all_fields(int a, int b) {
    struct pt p;
    p.x = a;
    p.y = b;
    keep(&p);
}

// one_field: stores 2, slots 1
void one_field(int a) {
    struct pt p;
    p.x = a;
    keep(&p);
}

// padding: stores 3, slots 1
void padding(char c, long l) {
    struct padded p;
    p.c = c;
    p.l = l;
    keep(&p);
}

// large: slots 1
void large(void) {
    char b[4096];
    keep(b);
}

// large_then_fill: slots 1
void large_then_fill(void) {
    char b[4096];
    memset(b, 1, sizeof b);
    keep(b);
}

// large_then_copy: slots 1
void large_then_copy(char *s) {
    char b[4096];
    memcpy(b, s, sizeof b);
    keep(b);
}

// large_then_part: slots 1
void large_then_part(char *s, int n) {
    char b[4096];
    memcpy(b, s, n);
    keep(b);
}

// opted_out: stores 0, slots 1
void opted_out(void) {
    char b[4096] __attribute__((uninitialized));
    keep(b);
}

// unused: stores 0, slots 0
void unused(void) {
    char b[4096];
    use(1);
}

// in_loop: slots 1
void in_loop(int n) {
    for (int i = 0; i < n; i++) {
        char b[1024];
        keep(b);
    }
}

// before_loop: slots 1
void before_loop(int n) {
    char b[1024];
    for (int i = 0; i < n; i++) keep(b);
}

// in_branch: stores 0, slots 1
void in_branch(int c) {
    if (c) {
        char b[1024];
        keep(b);
    }
}

// early_return: slots 1
void early_return(int c) {
    char b[1024];
    if (!c) return;
    keep(b);
}

// initialized: stores 1, slots 1
void initialized(void) {
    int x = 5;
    keep(&x);
}

// variable_length: stores 0, slots 1, memset 1
void variable_length(int n) {
    char b[n];
    keep(b);
}

// call_result: stores 0, slots 1
void call_result(void) {
    struct big b = make_big();
    keep(&b);
}

// assigned_late: slots 1
void assigned_late(int a) {
    int x;
    use(a);
    x = a;
    keep(&x);
}
