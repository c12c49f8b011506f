#include <stdio.h>

int clamp(int low, int high, int *out);

void show(const int *numbers) {
    printf("%d\n", numbers[0]);
}

int main(void) {
    int out;
    printf("%d\n", clamp(2, 9, &out));
}
