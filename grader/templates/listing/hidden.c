#include <stdio.h>

int mystery(int x, int y);

int main(void) {
    for (int x = -300; x <= 300; x += 75)
        for (int y = -301; y <= 301; y += 1 + (y < -3 || y > 2) * 48)
            printf("%d\n", mystery(x, y));
    printf("%d %d\n", mystery(0, 0), mystery(9, 9));
    return 0;
}
