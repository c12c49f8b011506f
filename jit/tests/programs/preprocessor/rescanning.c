// A macro's own name is left alone, but what follows a replacement may complete a call.
#include <stdio.h>
#define TEXT(...) #__VA_ARGS__
#define SHOW(...) puts(TEXT(__VA_ARGS__))
static int scale(int n) { return n + 1; }
#define width 3
#define scale(n) scale(width * (n))
#undef width
#define width 2
#define alias scale
#define cell cell[0]
#define opened alias(~
#define apply(function) function(pair)
#define pair 0,1
#define same(x) x
#define nothing()
#define later(x) x nothing()
#define ping() pong
#define pong() ping
#define one() 1

int main(void) {
    SHOW(scale(k+1) + scale(scale(cell)) % same(same(alias)(0) + same)(1));
    SHOW(alias(width+(3,4)) | apply (same)^apply(apply));
    printf("%d\n", opened 5));
    SHOW(ping()()()());
    SHOW(later(one)(), same(later(one)()));
    SHOW(same(same)(same)(7));
    SHOW(-same(-)1 same(+)+ same()x);
}
