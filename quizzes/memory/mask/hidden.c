#include <stdio.h>
#include "frame.h"

int main(void) {
    static unsigned char bytes[70000] = {9, 8, 7};
    mask(&(struct frame){NULL, 0, 1});
    mask(&(struct frame){bytes, 69999, 0x5a});
    mask(&(struct frame){bytes + 1, 2, 0xc3});
    unsigned hash = 0;
    for (int i = 0; i < 70000; i++)
        hash = hash * 31 + bytes[i];
    printf("%u\n", hash);
    return 0;
}
