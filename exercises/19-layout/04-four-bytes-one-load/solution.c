#include <stdint.h>

// Writes the value that `*length` has at the call, high byte first.
void put_length(unsigned char *out, const uint32_t *length) {
    uint32_t value = *length;
    out[0] = value >> 24;
    out[1] = value >> 16;
    out[2] = value >> 8;
    out[3] = value;
}
