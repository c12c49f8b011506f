#include <stdio.h>
#define SHOW(x) printf("%s = %ld\n", #x, (long)(x))
enum code { LOW, HIGH = 200 };
struct fields {
    int narrow : 3;
    unsigned flag : 1, : 0, full : 32, most : 31;
    signed one : 1;
    _Bool truth : 1;
    enum code code : 8;
    long wide : 40;
    unsigned long long whole : 64;
    char tiny : 2;
};
struct __attribute__((packed)) straddle { char a : 7; long b : 61; unsigned c : 20; };
static struct fields global = {-2, 1, 7, 8, -1, 5, HIGH, -0x123456789, -1, 1};
static struct straddle packed = {-3, 0x0123456789abcdef, 0xfedcb};

int main(void) {
    struct fields f = global, *p = &f;
    SHOW(f.narrow); SHOW(f.one); SHOW(f.truth); SHOW(f.code == HIGH); SHOW(f.wide); SHOW(f.whole);
    SHOW(f.narrow = 5); SHOW(f.narrow--); SHOW(--f.narrow); SHOW(f.flag++); SHOW(f.flag);
    SHOW(f.most - 9 < 0); SHOW(f.full - 9 < 0); SHOW(-f.flag - 1 < 0); SHOW((f.most = 1) - 2 < 0);
    SHOW(p->truth = 2); SHOW(p->truth--); SHOW(p->tiny += 1); SHOW(p->wide *= 100);
    SHOW(p->most = -1); SHOW(p->most /= -2); SHOW(p->narrow = 2.9); SHOW(sizeof(f.tiny + 0));
    SHOW(packed.a); SHOW(packed.b); SHOW(packed.c);
    packed.b = -packed.b;
    packed.c += 0x2000;
    SHOW(packed.a); SHOW(packed.b); SHOW(packed.c);
    switch (f.narrow) { case 2: puts("two"); }
}
