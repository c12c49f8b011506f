#include <stdio.h>

unsigned digest(unsigned n);

int main(void) {
    printf("%u\n", digest({{n}}));
    return 0;
}
