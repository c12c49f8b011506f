#include <stdio.h>

int hours(int day, int usual);

int main(void) {
    for (int usual = -3; usual < 30; usual += 8)
        printf("%d %d %d\n", hours(0, usual), hours(1, usual), hours(2, usual));
    return 0;
}
