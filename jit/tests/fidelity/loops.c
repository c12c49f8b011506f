// flags: -O2
#include <string.h>
#include <stdlib.h>
#include <math.h>
struct vec {
    int *data;
    int len;
};
struct buf {
    char *data;
    unsigned long len;
};
struct lvec {
    int *data;
    long len;
};
struct node {
    struct node *next;
    int v;
};
struct stats {
    int count;
    long total;
    int max;
};
int g, limit, table[100];
static int private_total;
long wide;
volatile int device;
void opaque(void);
int pure_fn(int) __attribute__((pure));
int const_fn(int) __attribute__((const));

int get_private(void) { return private_total; }

// clear_vec: loads 102, stores 100
void clear_vec(struct vec *v) {
    for (int i = 0; i < v->len; i++) v->data[i] = i;
}

// clear_lvec: loads 2, stores 100
void clear_lvec(struct lvec *v) {
    for (long i = 0; i < v->len; i++) v->data[i] = i;
}

// clear_buf: loads 201, stores 100
void clear_buf(struct buf *b) {
    for (unsigned long i = 0; i < b->len; i++) b->data[i] = i;
}

// clear_buf_restrict: loads 2, stores 100
void clear_buf_restrict(struct buf *restrict b) {
    for (unsigned long i = 0; i < b->len; i++) b->data[i] = i;
}

// sum_vec: loads 102, stores 0
int sum_vec(struct vec *v) {
    int s = 0;
    for (int i = 0; i < v->len; i++) s += v->data[i];
    return s;
}

// scale: loads 200, stores 100
void scale(float *out, float *k, int n) {
    for (int i = 0; i < n; i++) out[i] *= *k;
}

// scale_int: loads 101, stores 100
void scale_int(float *out, int *k, int n) {
    for (int i = 0; i < n; i++) out[i] *= *k;
}

// scale_double: loads 101, stores 100
void scale_double(double *restrict out, const double *k, int n) {
    for (int i = 0; i < n; i++) out[i] = out[i] * *k;
}

// to_global: loads 101, stores 100
void to_global(int *t, int n) {
    for (int i = 0; i < n; i++) g += t[i];
}

// to_private: loads 101, stores 1
void to_private(int *t, int n) {
    for (int i = 0; i < n; i++) private_total += t[i];
}

// to_wide: loads 101, stores 1
void to_wide(int *t, int n) {
    for (int i = 0; i < n; i++) wide += t[i];
}

// from_table: loads 101, stores 1
void from_table(int n) {
    for (int i = 0; i < n; i++) g += table[i];
}

// global_limit: loads 101, stores 100
void global_limit(int *t) {
    for (int i = 0; i < limit; i++) t[i] = i;
}

// global_limit_short: loads 1, stores 100
void global_limit_short(short *t) {
    for (int i = 0; i < limit; i++) t[i] = i;
}

// with_call: loads 100, stores 0
int with_call(int *p, int n) {
    int s = 0;
    for (int i = 0; i < n; i++) {
        s += *p;
        opaque();
    }
    return s;
}

// with_pure: loads 1, stores 0, pure_fn 100
int with_pure(int *p, int n) {
    int s = 0;
    for (int i = 0; i < n; i++) s += *p + pure_fn(i);
    return s;
}

// invariant_const: loads 0, stores 0, const_fn 1
int invariant_const(int k, int n) {
    int s = 0;
    for (int i = 0; i < n; i++) s ^= const_fn(k) + i;
    return s;
}

// invariant_pure: loads 0, stores 0, pure_fn 1
int invariant_pure(int k, int n) {
    int s = 0;
    for (int i = 0; i < n; i++) s ^= pure_fn(k) + i;
    return s;
}

// pure_with_store: loads 0, stores 100, pure_fn 100
int pure_with_store(int *t, int k, int n) {
    for (int i = 0; i < n; i++) t[i] = pure_fn(k);
    return 0;
}

// spaces: loads 11, stores 0, strlen 1
int spaces(const char *s) {
    int c = 0;
    for (size_t i = 0; i < strlen(s); i++) c += s[i] == ' ';
    return c;
}

// upper: stores 2
void upper(char *s) {
    for (size_t i = 0; i < strlen(s); i++) s[i] &= ~32;
}

// guarded: loads 150, stores 0
int guarded(int *t, int *k, int n) {
    int s = 0;
    for (int i = 0; i < n; i++)
        if (t[i] > 49) s += *k;
    return s;
}

// guarded_global: loads 101, stores 0
int guarded_global(int *t, int n) {
    int s = 0;
    for (int i = 0; i < n; i++)
        if (t[i] > 49) s += g;
    return s;
}

// count_if: loads 150, stores 50
void count_if(long *c, int *t, int n) {
    for (int i = 0; i < n; i++)
        if (t[i] > 49) ++*c;
}

// walk: loads 7, stores 0
int walk(struct node *p, int *k) {
    int s = 0;
    for (; p; p = p->next) s += p->v * *k;
    return s;
}

// gather: loads 102, stores 2
void gather(struct stats *restrict s, int *t, int n) {
    for (int i = 0; i < n; i++) {
        s->count++;
        s->total += t[i];
    }
}

// last: loads 1, stores 1
void last(int *restrict out, int *t, int n) {
    for (int i = 0; i < n; i++) *out = t[i];
}

// same_store: loads 0, stores 1
void same_store(int *out, int n) {
    for (int i = 0; i < n; i++) *out = 5;
}

// rows: loads 110, stores 10
void rows(int *restrict out, int *m, int n) {
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++) out[i] += m[i * n + j];
}

// rows_plain: loads 100, stores 110
void rows_plain(int *out, int *m, int n) {
    for (int i = 0; i < n; i++) {
        out[i] = 0;
        for (int j = 0; j < n; j++) out[i] += m[i * n + j];
    }
}

void matmul(int *restrict c, int *restrict a, int *restrict b, int n) {
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            for (int k = 0; k < n; k++) c[i * n + j] += a[i * n + k] * b[k * n + j];
}

// prefix: stores 99
void prefix(int *t, int n) {
    for (int i = 1; i < n; i++) t[i] += t[i - 1];
}

// poll: loads 100, stores 0
int poll(int n) {
    int s = 0;
    for (int i = 0; i < n; i++) s += device;
    return s;
}

// barrier: loads 100, stores 0
int barrier(int *p, int n) {
    int s = 0;
    for (int i = 0; i < n; i++) {
        s += *p;
        __asm__ volatile("" ::: "memory");
    }
    return s;
}

// find: loads 72, stores 0
int find(int *t, int *key, int n) {
    for (int i = 0; i < n; i++)
        if (t[i] == *key) return i;
    return -1;
}

// do_loop: loads 101, stores 0
int do_loop(int *t, int *k, int n) {
    int s = 0;
    do s += t[--n] * *k;
    while (n);
    return s;
}

// pointer_loop: loads 101, stores 0
int pointer_loop(int *b, int *e, int *k) {
    int s = 0;
    while (b != e) s += *b++ ^ *k;
    return s;
}

// indirect: loads 101, stores 0
int indirect(int **pp, int n) {
    int s = 0;
    for (int i = 0; i < n; i++) s += (*pp)[i];
    return s;
}

// indirect_store: loads 1, stores 100
void indirect_store(int **pp, int n) {
    for (int i = 0; i < n; i++) (*pp)[i] = i;
}

// indirect_char: loads 100, stores 100
void indirect_char(char **pp, int n) {
    for (int i = 0; i < n; i++) (*pp)[i] = i;
}

// local_copy: loads 1, stores 100
void local_copy(int *out, int *step, int n) {
    int k = *step;
    for (int i = 0; i < n; i++) out[i] = i * k;
}

// histogram: loads 200, stores 100
void histogram(int *restrict h, unsigned char *s, int n) {
    for (int i = 0; i < n; i++) h[s[i] & 7]++;
}

// break_early: loads 163, stores 81
void break_early(int *restrict sum, int *t, int n) {
    for (int i = 0; i < n; i++) {
        if (t[i] > 80) break;
        *sum += t[i];
    }
}

// break_late: loads 83, stores 1
void break_late(int *restrict sum, int *t, int n) {
    for (int i = 0; i < n; i++) {
        *sum += t[i];
        if (t[i] > 80) break;
    }
}

// divide: loads 101, stores 0
int divide(int *t, int *d, int k, int n) {
    int s = 0;
    for (int i = 0; i < n; i++) s += t[i] + k / *d;
    return s;
}

// maximum: loads 101, stores 1
void maximum(int *restrict best, int *t, int n) {
    for (int i = 0; i < n; i++) *best = t[i] > *best ? t[i] : *best;
}

static void bump(int *p) { ++*p; }

// inlined_bump: loads 100, stores 0
int inlined_bump(int *t, int n) {
    int c = 0;
    for (int i = 0; i < n; i++)
        if (t[i] & 1) bump(&c);
    return c;
}

// two_ways: stores 100
void two_ways(int *restrict out, int *a, int *b, int c, int n) {
    for (int i = 0; i < n; i++) out[i] = i + (c ? *a : *b);
}

// and_test: loads 1, stores 70
void and_test(int *restrict out, int *lim, int n) {
    for (int i = 0; i < n && i < *lim; i++) out[i] = i;
}

// countdown: loads 2, stores 2
void countdown(int *n, long *out) {
    while (*n > 0) {
        *out += *n;
        --*n;
    }
}
