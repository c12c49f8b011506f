#include <stdio.h>

int fixed(int x), chosen(int x, int which), named(int x);

int main(void) {
    printf("%d %d %d\n", fixed(2), chosen(2, {{pick}}), named(2));
    return 0;
}
