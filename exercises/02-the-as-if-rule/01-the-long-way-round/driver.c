#include <stdio.h>

int tiles(void);

int main(void) {
    printf("%d\n", tiles());
    return 0;
}
