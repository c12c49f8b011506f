#include <stdint.h>
#include <stdio.h>
#include <string.h>
enum { SLOTS = 1 << 14 };
static struct { char key[12]; int count; } table[SLOTS];

static uint32_t hash(const char *text) {
    uint32_t h = 2166136261u;
    while (*text) h = (h ^ (unsigned char)*text++) * 16777619u;
    return h;
}

static int tally(const char *key) {
    uint32_t at = hash(key) % SLOTS;
    while (table[at].count && strcmp(table[at].key, key)) at = (at + 1) % SLOTS;
    if (!table[at].count) strcpy(table[at].key, key);
    return ++table[at].count;
}

int main(void) {
    uint64_t state = 88172645463325252u, total = 0;
    for (int i = 0; i < 3000000; i++) {
        state ^= state << 13, state ^= state >> 7, state ^= state << 17;
        char key[12], *end = key;
        for (unsigned n = state % 9000 + 100000; n; n /= 10) *end++ = '0' + n % 10;
        *end = 0;
        total += tally(key);
    }
    printf("%lu\n", total);
}
