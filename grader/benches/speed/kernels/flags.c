#include <stdio.h>
enum { LIMIT = 8192 };
static unsigned char is_prime[LIMIT + 1];

int main(void) {
    long total = 0;
    for (int round = 0; round < 6000; round++) {
        for (long i = 2; i <= LIMIT; i++) is_prime[i] = 1;
        for (long i = 2; i <= LIMIT; i++) {
            if (is_prime[i]) {
                for (long k = i + i; k <= LIMIT; k += i) is_prime[k] = 0;
                total++;
            }
        }
    }
    printf("%ld\n", total);
}
