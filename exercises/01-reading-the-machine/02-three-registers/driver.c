#include <stdio.h>

int limit(void), element(const int *table, long i);
long third(long a, long b, long c), blend(long a, long b);

int main(void) {
    int table[] = {10, 11, 12, 13, 14};
    printf("%d %ld %d %ld\n", limit(), third(1, 2, 3), element(table, 1), blend(1, 2));
    return 0;
}
