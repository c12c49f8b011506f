#include <stdio.h>
#include "frame.h"

int main(void) {
    unsigned char bytes[700] = {9, 8, 7};
    mask(&(struct frame){NULL, 0, 1});
    mask(&(struct frame){bytes, 699, 0x5a});
    mask(&(struct frame){bytes + 1, 2, 0x0f});
    unsigned hash = 0;
    for (int i = 0; i < 700; i++)
        hash = hash * 31 + bytes[i];
    printf("%u\n", hash);
    return 0;
}
