// flags: -ftrivial-auto-var-init=zero
// An object is zeroed only once its initializer has read what it held the last time.
#include <stdio.h>

struct padded { char c; int i; };
struct outer { struct padded inner; char last; };

int main(void) {
    struct padded first = {0, 0};
    int turns = 0;
    for (struct padded *p = &first; p->i < 20 && turns++ < 9; p = &(struct padded){1, p->i + 5}) printf("%d ", p->i);
    for (struct padded *p = &first; p->i < 20 && turns++ < 18; p = &(struct padded){.i = p->i + 7}) printf("%d ", p->i);
    struct outer start = {{0, 3}};
    for (struct outer *p = &start; p->last < 3; p = &(struct outer){p->inner, p->last + 1}) printf("%d ", p->inner.i);
    struct padded *last = &first;
again:;
    struct padded own = {1, last->i + 2};
    last = &own;
    if (own.i < 6 && turns++ < 27) goto again;
    printf("%d\n", own.i);
}
