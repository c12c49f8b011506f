#include <stdint.h>

uint32_t low_first(const unsigned char *p) {
    return p[0] | p[1] << 8 | p[2] << 16 | (uint32_t)p[3] << 24;
}

uint32_t high_first(const unsigned char *p) {
    return (uint32_t)p[0] << 24 | p[1] << 16 | p[2] << 8 | p[3];
}

uint32_t every_other(const unsigned char *p) {
    return p[0] | p[2] << 8 | p[4] << 16 | (uint32_t)p[6] << 24;
}

int is_riff(const unsigned char *p) {
    return p[0] == 'R' && p[1] == 'I' && p[2] == 'F' && p[3] == 'F';
}
