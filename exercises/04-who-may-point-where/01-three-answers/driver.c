#include <stdio.h>

struct range {
    int low, high;
};

int two_pointers(int *p, int *q), two_members(struct range *r), two_spellings(int *v);

int main(void) {
    int v[3];
    struct range r;
    printf("%d %d %d\n", two_pointers(&v[0], &v[1]), two_members(&r), two_spellings(v));
    return 0;
}
