#include <string.h>

void gather(char *seed);
int stir(const char *seed);

void wipe_last(void) {
    char seed[{{size}}];
    gather(seed);
    memset(seed, 0, sizeof seed);
}

void wipe_between(void) {
    char seed[{{size}}];
    gather(seed);
    memset(seed, 0, sizeof seed);
    stir(seed);
}

void wipe_with_barrier(void) {
    char seed[{{size}}];
    gather(seed);
    memset(seed, 0, sizeof seed);
    __asm__ volatile("" : : "r"(seed) : "memory");
}

void wipe_twice(void) {
    char seed[{{size}}];
    gather(seed);
    memset(seed, 0xff, sizeof seed);
    memset(seed, 0, sizeof seed);
}
