#include <stdio.h>

int area(int width, int height);

int main(void) {
    printf("%d %d\n", area(800, 600), area(70000, 70000));
    return 0;
}
