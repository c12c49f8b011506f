#include <stdio.h>
#include <string.h>
enum { LIMIT = 200000 };
static char composite[LIMIT];

static int count_primes(int limit) {
    int count = 0;
    memset(composite, 0, sizeof composite);
    for (int i = 2; i < limit; i++) {
        if (composite[i]) continue;
        count++;
        for (int j = 2 * i; j < limit; j += i) composite[j] = 1;
    }
    return count;
}

int main(void) {
    long total = 0;
    for (int round = 0; round < 200; round++) total += count_primes(LIMIT - round);
    printf("%ld\n", total);
}
