#include <limits.h>
#include <stdio.h>

int area(int width, int height);

int main(void) {
    int sides[] = {INT_MIN, -3, 0, 1, 2, 46340, 46341, 65536, INT_MAX / 2, INT_MAX / 2 + 1, INT_MAX};
    for (int i = 0; i < 11; i++)
        for (int j = 0; j < 11; j++)
            printf("%d\n", area(sides[i], sides[j]));
    return 0;
}
