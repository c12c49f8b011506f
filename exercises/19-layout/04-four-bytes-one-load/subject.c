#include <stdint.h>

// Writes the value that `*length` has at the call, high byte first.
void put_length(unsigned char *out, const uint32_t *length) {
    out[0] = *length >> 24;
    out[1] = *length >> 16;
    out[2] = *length >> 8;
    out[3] = *length;
}
