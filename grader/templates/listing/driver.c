#include <stdio.h>

int mystery(int x, int y);

int main(void) {
    printf("%d %d\n", mystery(7, 2), mystery(2, 7));
    return 0;
}
