// Bytes that are padding in one member are data in another, and a copy must carry them.
#include <stdio.h>
union either { struct { char tag; int value; } padded; unsigned char bytes[8]; };
__attribute__((noinline)) int through_copies(unsigned char seed) {
    union either first, second, third;
    first.bytes[0] = 1, first.bytes[1] = seed, first.bytes[2] = seed + 1, first.bytes[3] = seed + 2;
    first.bytes[4] = first.bytes[5] = first.bytes[6] = first.bytes[7] = 0;
    second = first;
    int tag = second.padded.tag + second.padded.value;
    third = second;
    return tag + third.bytes[1] * 10000 + third.bytes[2] * 100 + third.bytes[3];
}
int main(void) {
    volatile unsigned char seed = 11;
    printf("%d\n", through_copies(seed));
}
