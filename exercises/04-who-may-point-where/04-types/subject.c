#include <string.h>

int after_float(int *count, float *level) {
    *count = {{mark}};
    *level = 0.0f;
    return *count;
}

int after_char(int *count, char *letter) {
    *count = {{mark}};
    *letter = 0;
    return *count;
}

unsigned bits_of(float x) {
    unsigned bits;
    memcpy(&bits, &x, sizeof bits);
    return bits;
}
