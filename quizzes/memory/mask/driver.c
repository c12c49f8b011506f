#include <stdio.h>
#include "frame.h"

int main(void) {
    unsigned char bytes[{{n}}] = {1, 2, 3};
    mask(&(struct frame){bytes, {{n}}, 0x20});
    printf("%d %d\n", bytes[0], bytes[{{n}} - 1]);
    return 0;
}
