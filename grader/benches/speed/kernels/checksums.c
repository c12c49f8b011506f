#include <stdint.h>
#include <stdio.h>
static uint8_t data[1 << 16];
static uint32_t rotated(uint32_t x, int by) { return x << by | x >> (32 - by); }

uint32_t mix(const uint8_t *bytes, unsigned size, uint32_t seed) {
    uint32_t a = seed, b = 0x9e3779b9, c = 1, d = 0;
    for (unsigned i = 0; i + 4 <= size; i += 4) {
        uint32_t word = bytes[i] | bytes[i + 1] << 8 | bytes[i + 2] << 16 | (uint32_t)bytes[i + 3] << 24;
        a += word, d = rotated(d ^ a, 16);
        c += d, b = rotated(b ^ c, 12);
        a += b, d = rotated(d ^ a, 8);
        c = (c + d) % 65521;
    }
    return a ^ b ^ c ^ d;
}

int main(void) {
    uint32_t sum = 0;
    for (unsigned i = 0; i < sizeof data; i++) data[i] = i * i >> 3;
    for (int round = 0; round < 1500; round++) sum = mix(data, sizeof data, sum);
    printf("%u\n", sum);
}
