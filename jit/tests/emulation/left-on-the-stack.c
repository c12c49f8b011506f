#include <stdio.h>

__attribute__((noinline)) void leave(int seed) {
    volatile int secret[8];
    for (int at = 0; at < 8; at++) secret[at] = seed * at;
}

__attribute__((noinline)) int find(int seed) {
    volatile int unset[8];
    int sum = 0;
    for (int at = 0; at < 8; at++) sum += unset[at];
    return sum + seed;
}

int main(void) {
    leave(3);
    printf("%d\n", find(0));
}
