#include <stdio.h>

long total(const long *items, long n);

long price(long item) {
    static long calls;
    return 7 * item - ++calls;
}

int main(void) {
    long items[20];
    for (int i = 0; i < 20; i++)
        items[i] = (i % 3 - 1) * 5000000000 + i * i;
    long lengths[] = {-2, 0, 1, 2, 7, 20};
    for (int i = 0; i < 6; i++)
        printf("%ld\n", total(items, lengths[i]));
    printf("%ld %ld\n", total(0, 0), items[0] + items[19]);
    return 0;
}
