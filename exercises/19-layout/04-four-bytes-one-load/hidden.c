#include <stdint.h>
#include <stdio.h>

void put_length(unsigned char *, const uint32_t *);

int main(void) {
    uint32_t lengths[] = {0, 1, 0x80, 0xfedcba98, 0x00ff7f00, 0xffffffff};
    for (int i = 0; i < 6; i++) {
        unsigned char out[10] = {9, 9, 9, 9, 9, 9, 9, 9, 9, 9};
        put_length(out + i, &lengths[i]);
        for (int j = 0; j < 10; j++)
            printf("%02x", out[j]);
        printf(" %x\n", lengths[i]);
    }
    return 0;
}
