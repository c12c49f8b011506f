#include <stdio.h>

void copy_square(int *to, const int *from);

int main(void) {
    int picture[16] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    {{call}};
    for (int i = 0; i < 16; i++)
        printf("%d%c", picture[i], i % 4 == 3 ? '\n' : ' ');
    return 0;
}
