// flags: -O2
#include <string.h>
#include <stdlib.h>
#include <stdint.h>
#include <stdio.h>
struct pt {
    int x, y;
};
struct rect {
    struct pt a, b;
};
struct big {
    long v[6];
};
struct flags {
    unsigned a : 3, b : 5, c : 8;
};
struct opt {
    _Bool has;
    double v;
};
struct span {
    const char *p;
    size_t n;
};
void keep(void *);
void use(int);
void by_value(struct pt);
void big_value(struct big);
struct big make_big(void);
struct pt make_pt(void);

// nested: loads 0, stores 0, slots 0
int nested(int a, int b) {
    struct rect r = {{a, b}, {b, a}};
    return r.a.x * r.b.x + r.b.y;
}

// copied: loads 0, stores 0, slots 0
int copied(int a) {
    struct rect r = {{a, 1}, {2, 3}}, s = r;
    s.a.y = 9;
    return s.a.x + s.a.y + r.a.y;
}

// from_pointer: loads 1, stores 0, slots 0
int from_pointer(struct rect *p) {
    struct rect r = *p;
    return r.b.x;
}

// from_big: loads 2, stores 0, slots 0
int from_big(struct big *p) {
    struct big r = *p;
    return r.v[1] + r.v[4];
}

// to_pointer: loads 0, stores 2, slots 0
void to_pointer(struct pt *p, int a) {
    struct pt r;
    r.x = a;
    r.y = a + 1;
    *p = r;
}

// bits: loads 0, stores 0, slots 0
int bits(int a) {
    struct flags f = {0};
    f.a = a;
    f.c = a >> 1;
    return f.a + f.b + f.c;
}

// array_constant: loads 0, stores 0, slots 0
int array_constant(int a) {
    int t[4] = {a, a + 1, a + 2, a + 3};
    return t[0] + t[3];
}

// array_variable: loads 1, stores 4, slots 1
int array_variable(int a, int i) {
    int t[4] = {a, a + 1, a + 2, a + 3};
    return t[i];
}

// table_lookup: loads 1
int table_lookup(int i) {
    const int t[4] = {3, 1, 4, 1};
    return t[i];
}

// array_of_structs: loads 0, stores 0, slots 0
int array_of_structs(int a) {
    struct pt t[2] = {{a, 1}, {2, a}};
    return t[0].x + t[1].y;
}

// matrix: loads 0, stores 0, slots 0
int matrix(int a) {
    int m[2][2] = {{a, 1}, {2, a}};
    return m[0][0] * m[1][1] - m[0][1] * m[1][0];
}

// pointer_to_local: loads 0, stores 0, slots 0
int pointer_to_local(int a) {
    int x = a;
    int *p = &x;
    int **q = &p;
    **q += 1;
    return x;
}

// chosen: loads 0, stores 0, slots 0
int chosen(int c, int a, int b) {
    int *p = c ? &a : &b;
    return *p;
}

int chosen_store(int c, int a, int b) {
    int *p = c ? &a : &b;
    *p = 0;
    return a - b;
}

// field_escapes: loads 1, stores 2, slots 1
int field_escapes(int a) {
    struct pt p = {a, 2};
    keep(&p.x);
    return p.y;
}

// one_of_two: loads 1, stores 1, slots 1
int one_of_two(int a) {
    int x = a, y = a + 1;
    keep(&x);
    return x + y;
}

// passed: loads 0, stores 0, slots 0
int passed(int a) {
    struct pt p = {a, 2};
    by_value(p);
    return p.y;
}

// passed_big: stores 7, slots 1
int passed_big(int a) {
    struct big p = {{a}};
    big_value(p);
    return p.v[0];
}

// returned: loads 0, stores 0, slots 0
int returned(void) {
    struct pt p = make_pt();
    return p.x + p.y;
}

// returned_big: loads 1, stores 0, slots 1
int returned_big(void) {
    struct big p = make_big();
    return p.v[1];
}

// pass_on: loads 0, stores 0, slots 0
struct big pass_on(void) {
    return make_big();
}

// build: loads 0, stores 6, slots 0
struct big build(long a) {
    struct big b;
    for (int i = 0; i < 6; i++) b.v[i] = a;
    return b;
}

// pun: loads 0, stores 0, slots 0
uint32_t pun(float f) {
    uint32_t u;
    memcpy(&u, &f, 4);
    return u;
}

// unpun: loads 0, stores 0, slots 0
double unpun(uint64_t u) {
    union {
        uint64_t u;
        double d;
    } x = {u};
    return x.d;
}

// byte_of: loads 0, stores 0, slots 0
int byte_of(int v) {
    union {
        int i;
        unsigned char b[4];
    } x = {v};
    return x.b[1];
}

// load_le: loads 1, stores 0, slots 0
uint32_t load_le(const unsigned char *p) {
    uint32_t u;
    memcpy(&u, p, 4);
    return u;
}

// halves: loads 0, stores 0, slots 0
uint64_t halves(uint32_t a, uint32_t b) {
    union {
        uint32_t h[2];
        uint64_t w;
    } x = {{a, b}};
    return x.w;
}

static void divmod(int a, int b, int *q, int *r) {
    *q = a / b;
    *r = a % b;
}

// out_parameters: loads 0, stores 0, slots 0
int out_parameters(int a, int b) {
    int q, r;
    divmod(a, b, &q, &r);
    return q + r;
}

static struct opt half(int v) { return (struct opt){v % 2 == 0, v / 2}; }

// optional: loads 0, stores 0, slots 0
int optional(int v) {
    struct opt o = half(v);
    return o.has ? o.v : -1;
}

static struct span rest(struct span s) {
    s.p++;
    s.n--;
    return s;
}

// spans: loads 3, stores 0, slots 0
int spans(const char *p, size_t n) {
    struct span s = {p, n};
    int c = 0;
    while (s.n) {
        c += *s.p;
        s = rest(s);
    }
    return c;
}

// literal: loads 0, stores 0, slots 0
int literal(int a) {
    int *p = (int[]){a, 2, 3};
    return p[0] + p[2];
}

// zeroed: loads 0, stores 0, slots 0, memset 0
int zeroed(int a) {
    struct rect r;
    memset(&r, 0, sizeof r);
    r.b.x = a;
    return r.b.x + r.a.y;
}

// text: loads 0, stores 0, slots 0
int text(void) {
    char s[] = "hello";
    return s[1];
}

// compared: loads 0, stores 0, slots 0
int compared(int a) {
    int x = a, y = a;
    return &x == &y;
}

// size_only: loads 0, stores 0, slots 0
int size_only(int a) {
    int t[100];
    return sizeof t + a;
}

// dead_branch: loads 0, stores 0, slots 0
int dead_branch(int a) {
    int x = a;
    if (0) keep(&x);
    return x;
}

// cold_branch: loads 0, stores 1, slots 1
int cold_branch(int a) {
    int x = a;
    if (a == 12345) keep(&x);
    return x;
}

// volatile_local: loads 2, stores 1, slots 1
int volatile_local(int a) {
    volatile int x = a;
    return x + x;
}

// loop_struct: loads 0, stores 0, slots 0
int loop_struct(int n) {
    struct pt p = {0, 1};
    for (int i = 0; i < n; i++) p = (struct pt){p.y, p.x + p.y};
    return p.x;
}

// small_loop: slots 0
int small_loop(int a) {
    int t[3];
    for (int i = 0; i < 3; i++) t[i] = a + i;
    return t[0] + t[2];
}

// parameter: loads 0, stores 0, slots 0
int parameter(struct rect r) { return r.a.x + r.b.y; }

// big_parameter: loads 2, stores 0, slots 0
int big_parameter(struct big b) { return b.v[0] + b.v[5]; }

// swap_structs: loads 2, stores 2, slots 0
void swap_structs(struct pt *a, struct pt *b) {
    struct pt t = *a;
    *a = *b;
    *b = t;
}

// swap_rects: loads 3, stores 3
void swap_rects(struct rect *a, struct rect *b) {
    struct rect t = *a;
    *a = *b;
    *b = t;
}

// scopes: loads 0, stores 2, slots 2
int scopes(int a) {
    {
        int x = a;
        keep(&x);
    }
    {
        int y = a;
        keep(&y);
    }
    return a;
}

// written_only: loads 0, stores 0, slots 0
int written_only(int i) {
    int t[50];
    t[i] = 1;
    return i;
}

// store_then_load: loads 0, stores 0, slots 0
int store_then_load(int i, int v) {
    int t[50];
    t[i] = v;
    return t[i];
}

// overwritten: loads 0, stores 1, slots 0
void overwritten(int *p) {
    *p = 1;
    *p = 2;
}

// overwritten_both: loads 0, stores 1, slots 0
void overwritten_both(int *p, int c) {
    *p = 1;
    if (c)
        *p = 2;
    else
        *p = 3;
}

// overwritten_past_other: loads 0, stores 2, slots 0
void overwritten_past_other(int *p, int *q) {
    *p = 1;
    *q = 5;
    *p = 2;
}

// read_between: loads 1, stores 2, slots 0
int read_between(int *p, int *q) {
    *p = 1;
    int r = *q;
    *p = 2;
    return r;
}

// call_between: loads 0, stores 2, slots 0
void call_between(int *p) {
    *p = 1;
    use(0);
    *p = 2;
}

// write_back: loads 0, stores 0, slots 0
void write_back(int *p) {
    int v = *p;
    *p = v;
}

// fill_then_set: loads 0, stores 2, slots 0, memset 0
void fill_then_set(struct pt *p, int a) {
    memset(p, 0, sizeof *p);
    p->x = a;
    p->y = a + 1;
}

// set_then_fill: loads 0, stores 3, slots 0, memset 0
void set_then_fill(struct big *p, int a) {
    p->v[1] = a;
    memset(p, 0, sizeof *p);
}

// before_free: loads 0, stores 0, slots 0, free 1
void before_free(struct pt *p) {
    p->x = 0;
    p->y = 0;
    free(p);
}

// scrub_loop: loads 0, stores 0, slots 0, free 1
void scrub_loop(char *p, int n) {
    for (int i = 0; i < n; i++) p[i] = 0;
    free(p);
}

// scrub_stack: loads 0, stores 0, slots 1, memset 0
void scrub_stack(void) {
    char k[64];
    keep(k);
    memset(k, 0, sizeof k);
}

// scrub_stack_loop: loads 0, stores 0, slots 1
void scrub_stack_loop(void) {
    char k[64];
    keep(k);
    for (int i = 0; i < 64; i++) k[i] = 0;
}

// scrub_volatile: loads 0, stores 16, slots 1
void scrub_volatile(void) {
    char k[16];
    keep(k);
    volatile char *p = k;
    for (int i = 0; i < 16; i++) p[i] = 0;
}

// scrub_then_call: loads 0, stores 4, slots 1, memset 0
void scrub_then_call(void) {
    char k[64];
    keep(k);
    memset(k, 0, sizeof k);
    use(1);
}

static void wipe(void *p, size_t n) { memset(p, 0, n); }

// scrub_helper: loads 0, stores 0, slots 0, free 1
void scrub_helper(char *p, size_t n) {
    wipe(p, n);
    free(p);
}

// boxed: loads 0, stores 0, slots 0
int boxed(int a) {
    int *p = malloc(sizeof *p);
    if (!p) return -1;
    *p = a;
    int r = *p + 1;
    free(p);
    return r;
}

// boxed_pair: stores 0, slots 0
int boxed_pair(int a) {
    struct pt *p = calloc(1, sizeof *p);
    p->x = a;
    int r = p->x + p->y;
    free(p);
    return r;
}

// leaked: loads 0, stores 0, slots 0, malloc 0
void leaked(void) {
    int *p = malloc(40);
    p[3] = 1;
}

// fresh_zero: loads 0, stores 0, slots 0
void *fresh_zero(size_t n) {
    void *p = malloc(n);
    if (p) memset(p, 0, n);
    return p;
}

// free_null: loads 0, stores 0, slots 0, free 0
void free_null(void) { free(0); }

// known_length: loads 0, stores 0, slots 0, strlen 0
int known_length(void) { return strlen("hello"); }

// copied_string: loads 0, stores 0, slots 0
int copied_string(void) {
    char s[8];
    strcpy(s, "abc");
    return s[1];
}

// print_line: loads 0, stores 0, slots 0
void print_line(void) { printf("hello\n"); }
