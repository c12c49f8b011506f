#include <stdio.h>

int test(int x);

int main(void) {
    printf("%d\n", test(4));
}
