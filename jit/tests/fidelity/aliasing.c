// flags: -O2
#include <stdlib.h>
#include <string.h>
#include <stdint.h>
struct pt {
    int x, y;
};
struct box {
    struct pt lo, hi;
};
struct other {
    int x, y;
};
struct vec {
    int *data;
    int len;
    long cap;
};
struct arr {
    int n;
    int t[8];
};
union u {
    int i;
    float f;
};
enum colour { RED, GREEN };
void opaque(void);
void keep(void *);
int g, h, table[16];
static int hidden;
const int fixed = 7;
extern const int ext_fixed;

void set_hidden(int v) { hidden = v; }

// two_structs: loads 0, stores 2
int two_structs(struct pt *a, struct other *b) {
    a->x = 1;
    b->x = 2;
    return a->x;
}

// two_fields: loads 0, stores 2
int two_fields(struct pt *a, struct pt *b) {
    a->x = 1;
    b->y = 2;
    return a->x;
}

// nested: loads 1, stores 2
int nested(struct box *a, struct pt *b) {
    a->lo.x = 1;
    b->x = 2;
    return a->lo.x;
}

// nested_other_field: loads 0, stores 2
int nested_other_field(struct box *a, struct pt *b) {
    a->lo.x = 1;
    b->y = 2;
    return a->lo.x;
}

// lo_hi: loads 0, stores 2
int lo_hi(struct box *a, struct box *b) {
    a->lo.x = 1;
    b->hi.x = 2;
    return a->lo.x;
}

// member_and_int: loads 1, stores 2
int member_and_int(struct pt *a, int *b) {
    a->x = 1;
    *b = 2;
    return a->x;
}

// signs: loads 1, stores 2
int signs(int *a, unsigned *b) {
    *a = 1;
    *b = 2;
    return *a;
}

// longs: loads 0, stores 2
long longs(long *a, long long *b) {
    *a = 1;
    *b = 2;
    return *a;
}

// shorts: loads 0, stores 2
int shorts(int *a, short *b) {
    *a = 1;
    *b = 2;
    return *a;
}

// bytes: loads 1, stores 2
int bytes(int *a, uint8_t *b) {
    *a = 1;
    *b = 2;
    return *a;
}

// booleans: loads 0, stores 2
int booleans(int *a, _Bool *b) {
    *a = 1;
    *b = 1;
    return *a;
}

// pointer_and_int: loads 0, stores 2
int pointer_and_int(int *a, int **b) {
    *a = 1;
    *b = 0;
    return *a;
}

// through_union: loads 1, stores 2
int through_union(union u *a, union u *b) {
    a->i = 1;
    b->f = 2;
    return a->i;
}

// next_element: loads 0
int next_element(int *a, long i) {
    a[i] = 1;
    a[i + 1] = 2;
    return a[i];
}

// next_int_element: loads 0
int next_int_element(int *a, int i) {
    a[i] = 1;
    a[i + 1] = 2;
    return a[i];
}

// any_element: loads 1, stores 2
int any_element(int *a, int i, int j) {
    a[i] = 1;
    a[j] = 2;
    return a[i];
}

// even_odd: stores 2
int even_odd(int *a, long i, long j) {
    a[2 * i] = 1;
    a[2 * j + 1] = 2;
    return a[2 * i];
}

// fields_of_elements: loads 0, stores 2
int fields_of_elements(struct pt *a, int i, int j) {
    a[i].x = 1;
    a[j].y = 2;
    return a[i].x;
}

// count_and_array: stores 2
int count_and_array(struct arr *a, int i) {
    a->n = 1;
    a->t[i] = 2;
    return a->n;
}

// globals: loads 0, stores 2
int globals(void) {
    g = 1;
    h = 2;
    return g;
}

// global_array: loads 0, stores 2
int global_array(int i) {
    g = 1;
    table[i] = 2;
    return g;
}

// global_and_pointer: loads 1, stores 2
int global_and_pointer(int *p) {
    g = 1;
    *p = 2;
    return g;
}

// global_and_struct: stores 2
int global_and_struct(struct pt *p) {
    g = 1;
    p->x = 2;
    return g;
}

// static_and_pointer: loads 0, stores 2
int static_and_pointer(int *p) {
    hidden = 1;
    *p = 2;
    return hidden;
}

// static_and_call: loads 1, stores 1
int static_and_call(void) {
    hidden = 1;
    opaque();
    return hidden;
}

// constant_and_call: loads 1, stores 0
int constant_and_call(void) {
    int a = ext_fixed;
    opaque();
    return a + ext_fixed;
}

// const_pointer: loads 2, stores 1
int const_pointer(const int *p, int *q) {
    int a = *p;
    *q = 2;
    return a + *p;
}

// one_restrict: loads 0, stores 2
int one_restrict(int *restrict p, int *q) {
    *p = 1;
    *q = 2;
    return *p;
}

// other_restrict: loads 0, stores 2
int other_restrict(int *p, int *restrict q) {
    *p = 1;
    *q = 2;
    return *p;
}

// restrict_and_call: stores 1
int restrict_and_call(int *restrict p) {
    *p = 1;
    opaque();
    return *p;
}

// restrict_and_global: loads 0, stores 2
int restrict_and_global(int *restrict p) {
    *p = 1;
    g = 2;
    return *p;
}

// restrict_char: loads 0, stores 2
int restrict_char(int *restrict p, char *restrict q) {
    *p = 1;
    *q = 2;
    return *p;
}

// fresh: loads 0, stores 2, malloc 1
int fresh(int *p) {
    int *q = malloc(4);
    *p = 1;
    *q = 2;
    int r = *p;
    keep(q);
    return r;
}

// two_fresh: loads 0, stores 2, malloc 2
int two_fresh(void) {
    int *p = malloc(4), *q = malloc(4);
    *p = 1;
    *q = 2;
    int r = *p;
    keep(p);
    keep(q);
    return r;
}

// zeroed: stores 0, calloc 1
int zeroed(void) {
    int *p = calloc(4, 4);
    int r = p[2];
    keep(p);
    return r;
}

// local_and_argument: loads 0, stores 1, slots 1
int local_and_argument(int *p) {
    int x;
    keep(&x);
    x = 1;
    *p = 2;
    return x;
}

// local_and_loaded: loads 2, stores 2, slots 1
int local_and_loaded(int **p) {
    int x;
    keep(&x);
    x = 1;
    **p = 2;
    return x;
}

// late_escape: stores 1, slots 1
int late_escape(void) {
    int x = 1;
    opaque();
    int r = x;
    keep(&x);
    return r;
}

int either(int c, int *p) {
    int a = 0, b = 0;
    int *q = c ? &a : &b;
    *p = 1;
    *q = 2;
    return *p + a;
}

// either_global: loads 0, stores 2
int either_global(int c) {
    int *q = c ? &g : &h;
    table[0] = 1;
    *q = 2;
    return table[0];
}

// across_memset: loads 1, stores 2, memset 0
int across_memset(int *p, int *q) {
    *p = 1;
    memset(q, 0, 4);
    return *p;
}

// across_strlen: loads 0, stores 1, strlen 1
int across_strlen(int *p, char *s) {
    *p = 1;
    int n = strlen(s);
    return *p + n;
}

// across_malloc: stores 1, malloc 1
int across_malloc(int *p) {
    *p = 1;
    void *m = malloc(8);
    int r = *p;
    keep(m);
    return r;
}

// across_free: stores 1, free 1
int across_free(int *restrict p, void *m) {
    *p = 1;
    free(m);
    return *p;
}

// across_memcmp: loads 0, stores 1
int across_memcmp(int *p, char *s, char *t, int n) {
    *p = 1;
    int r = memcmp(s, t, n);
    return *p + r;
}

// across_abs: loads 0, stores 1
int across_abs(int *p, int v) {
    *p = 1;
    int r = abs(v);
    return *p + r;
}

// push: loads 3, stores 2
void push(struct vec *v, int x) {
    v->data[v->len] = x;
    v->len++;
}

// push_cap: loads 2, stores 2
void push_cap(struct vec *v, int x) {
    v->data[v->cap] = x;
    v->cap++;
}

// swap: loads 2, stores 2
void swap(int *a, int *b) {
    int t = *a;
    *a = *b;
    *b = t;
}

// xor_swap: loads 4, stores 3
void xor_swap(int *a, int *b) {
    *a ^= *b;
    *b ^= *a;
    *a ^= *b;
}

// xor_swap_restrict: loads 2, stores 2
void xor_swap_restrict(int *restrict a, int *restrict b) {
    *a ^= *b;
    *b ^= *a;
    *a ^= *b;
}

// add_twice: loads 3, stores 2
void add_twice(int *a, int *b) {
    *a += *b;
    *a += *b;
}

// add_twice_restrict: loads 2, stores 1
void add_twice_restrict(int *restrict a, int *restrict b) {
    *a += *b;
    *a += *b;
}

// update: loads 3, stores 2
void update(int *restrict a, int *restrict b, int *restrict v) {
    *a += *v;
    *b += *v;
}

// same_value: stores 2
int same_value(int *a, int *b) {
    *a = 1;
    *b = 1;
    return *a;
}
