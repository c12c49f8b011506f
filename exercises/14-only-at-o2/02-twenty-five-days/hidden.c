#include <limits.h>
#include <stdio.h>

int is_due(int now, int deadline);

int main(void) {
    int times[] = {INT_MIN, INT_MIN + 7, -40, 0, 5000, INT_MAX - 9, INT_MAX};
    int delays[] = {-86400000, -100, -1, 0, 1, 100, 86400000};
    for (int i = 0; i < 7; i++)
        for (int j = 0; j < 7; j++)
            printf("%d\n", is_due(times[i], (int)((unsigned)times[i] + delays[j])));
    return 0;
}
