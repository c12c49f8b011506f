#include <stdio.h>

int hours(int day, int usual);

int main(void) {
    int usual[] = {8, 0, 1, 24, -3, 100000};
    for (int i = 0; i < 6; i++)
        printf("%d %d %d\n", hours(0, usual[i]), hours(1, usual[i]), hours(2, usual[i]));
    return 0;
}
