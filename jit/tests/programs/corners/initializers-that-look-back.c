// An initializer may reach the object that it initializes.
#include <stdio.h>

struct padded { char c; int i; };
struct big { long at[5]; };

__attribute__((noinline)) struct big named(struct big *self, int n) {
    struct big result = {{1, 2, 3, 4, 5}};
    self->at[n] = 77;
    result.at[n + 1]++;
    return result;
}

__attribute__((noinline)) struct big unnamed(struct big *self) {
    self->at[0] = 7;
    return (struct big){{1, self->at[0]}};
}

int main(void) {
    struct big one = named(&one, 0), other = unnamed(&other);
    printf("%ld %ld\n", one.at[0], other.at[1]);

    int zero = 0, *last = &zero;
    for (int *p = &zero; *p < 3; p = &(int){*p + 1}) printf("%d ", *p);
    struct padded first = {0, 0};
    for (struct padded *p = &first; p->i < 20; p = &(struct padded){1, p->i + 5}) printf("%d ", p->i);
again:;
    int count = *last + 1;
    last = &count;
    if (count < 3) goto again;
    printf("%d\n", count);
}
