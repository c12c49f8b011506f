// flags: -O2
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// port: loads 1
unsigned port(const uint8_t *p) { return p[2] << 8 | p[3]; }

// stamp: asm movq (%rdi), %rax; bswap %rax; ret
uint64_t stamp(const uint8_t *p) {
    return (uint64_t)p[0] << 56 | (uint64_t)p[1] << 48 | (uint64_t)p[2] << 40 | (uint64_t)p[3] << 32 |
           (uint64_t)p[4] << 24 | (uint64_t)p[5] << 16 | (uint64_t)p[6] << 8 | p[7];
}

// put_length: stores 1
void put_length(uint8_t *p, uint32_t n) { p[0] = n >> 24, p[1] = n >> 16, p[2] = n >> 8, p[3] = n; }

// one_at_a_time: loads 2
unsigned one_at_a_time(const volatile uint8_t *p) { return p[0] | p[1] << 8; }

// same_id: memcmp 0, loads 2
int same_id(const void *a, const void *b) { return memcmp(a, b, 8) == 0; }

// is_blank: strlen 0, loads 1
int is_blank(const char *text) { return strlen(text) == 0; }

// say: printf 0, puts 1, putchar 1
void say(const char *text) { printf("%s\n", text), printf("!"); }

// cleared: calloc 1, malloc 0, memset 0
void *cleared(size_t n) { return memset(malloc(n), 0, n); }

// fee: loads 1
int fee(int zone) {
    switch (zone) {
    case 0: return 5;
    case 1: return 8;
    case 2: return 13;
    case 3: return 40;
    case 4: return 41;
    default: return 0;
    }
}

// sixteenth: loads 0, slots 0
static inline void assume(int holds) {
    if (!holds) __builtin_unreachable();
}
int sixteenth(int x) { return assume(x >= 0), x / 16; }
