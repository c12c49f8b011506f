#include <stdio.h>
#define SHOW(x) printf("%s = %ld\n", #x, (long)(x))
#include <string.h>
union word { unsigned u; unsigned char b[4]; float f; struct { short low, high; }; };
union padded { struct { char c; int i; } gaps; unsigned char all[8]; };
struct base { int kind; };
struct derived { struct base base; int extra; };
static int global;
static int through(int *a, char *b) { *a = 0x01020304; b[1] = 9; return *a; }
static int bump(void) { return ++global; }

int main(void) {
    union word w = {.f = 1.0f};
    w.b[0] = 7;
    w.high++;
    SHOW(w.u);
    union padded p = {.all = {1, 2, 3, 4, 5, 6, 7, 8}}, q = p;
    SHOW(q.all[2] + q.gaps.i);
    int i;
    SHOW(through(&i, (char *)&i));
    struct derived d = {{1}, 2};
    struct base *b = &d.base;
    ((struct derived *)b)->extra += b->kind;
    SHOW(d.extra);
    char text[] = "abcdefgh";
    memmove(text + 2, text, 5);
    for (int n = 0; n < 3; n++) text[n + 1] = text[n];
    puts(text);
    double real = -2;
    unsigned long bits;
    memcpy(&bits, &real, sizeof bits);
    SHOW(bits >> 52);
    int a = 1, c = 2;
    for (int n = 0; n < 5; n++) { int t = a; a = c; c = t; global = a; bump(); c += global; }
    SHOW(a * 1000 + c);
}
