#include <string.h>

unsigned checksum(const char *text) {
    unsigned sum = 0;
    for (size_t i = 0; i < strlen(text); i++)
        sum += text[i];
    return sum;
}

void swap_case(char *text) {
    for (size_t i = 0; i < strlen(text); i++)
        text[i] ^= 0x20;
}
