#include <stdio.h>

int test(void);

int main(void) {
    printf("%d\n", test());
}
