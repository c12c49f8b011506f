#include <stdio.h>

int extent(int x, int y);

int main(void) {
    printf("%d\n", extent(5, 6));
    return 0;
}
