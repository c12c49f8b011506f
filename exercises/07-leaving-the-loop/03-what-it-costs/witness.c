#include <stdio.h>

void normalize(int *readings, const int *baseline, int n);

int main(void) {
    int readings[5] = {12, 15, 11, 20, 18}, floor = 10;
    {{call}};
    for (int i = 0; i < 5; i++)
        printf("%d ", readings[i]);
    return 0;
}
