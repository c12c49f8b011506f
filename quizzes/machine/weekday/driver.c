#include <stdio.h>

int hours(int day, int usual);

int main(void) {
    printf("%d %d\n", hours(0, 9), hours(1, 9));
    return 0;
}
