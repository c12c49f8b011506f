#include <stdint.h>
#include <string.h>

// A packet is one byte for its kind, then the four bytes of a float.
float reading(const unsigned char *packet) {
    const unsigned char *p = packet + 1;
    uint32_t bits = (uint32_t)p[0] << 24 | p[1] << 16 | p[2] << 8 | p[3];
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}
