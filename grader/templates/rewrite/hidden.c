#include <stdio.h>

void count_zeros(int *count, const int *values, int n);

int main(void) {
    int values[900] = {0, -1, [899] = 7};
    for (int n = 0; n <= 900; n += 300) {
        int count = -1;
        count_zeros(&count, values, n);
        printf("%d\n", count);
    }
    return 0;
}
