#include <stdio.h>

long total(const long *items, long n);

long price(long item) { return 10 * item + 5; }

int main(void) {
    long items[] = {3, 1, 4};
    printf("%ld %ld\n", total(items, 3), total(items, 0));
    return 0;
}
