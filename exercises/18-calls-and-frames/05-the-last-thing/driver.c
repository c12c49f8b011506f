#include <stdio.h>

long before(long), after(long), named(long), widened(long);
long lent(long), handed_on(const long *), spread(long);

long lookup(long key) { return 2 * key; }
int lookup_int(long key) { return (int)-key; }
long lookup_at(const long *key) { return 2 * *key; }
long lookup_seven(long a, long b, long c, long d, long e, long f, long g) { return a + b + c + d + e + f + g; }

int main(void) {
    long keys[] = {1, 2};
    printf("%ld %ld %ld %ld\n", before(1), after(1), named(1), widened(1));
    printf("%ld %ld %ld\n", lent(1), handed_on(keys), spread(1));
    return 0;
}
