#include <stdio.h>

int accept_batch(const int *readings, int count);

// Stands for the work that the real program does first, which happens to leave zeros behind.
__attribute__((noinline)) static void start_up(void) {
    volatile int table[64];
    for (int i = 64; i > 0; i--)
        table[i - 1] = 0;
}

int main(void) {
    int readings[] = {12, 40, 7, 33, 25};
    start_up();
    printf("%d\n", accept_batch(readings, 5));
    return 0;
}
