#include <string.h>

int exponent(float x) {
    unsigned bits;
    memcpy(&bits, &x, sizeof bits);
    return (int)(bits >> 23 & 0xff) - 127;
}
