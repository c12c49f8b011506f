// A bit-field of more than 32 bits is computed on in its own width.
#include <stdio.h>
#define SHOW(x) printf("%s = %llx\n", #x, (unsigned long long)(x))

struct {
    unsigned long long narrow : 33, wide : 40;
    long long sign : 40;
    unsigned small : 3;
} s = {1 << 20, 0xf000000001, -5, 1};

int main(void) {
    SHOW(s.narrow * s.narrow);
    SHOW(s.narrow * s.wide);
    SHOW(s.wide << 8 | s.wide >> 32);
    SHOW((s.wide + s.wide) / 2);
    SHOW(-s.narrow);
    SHOW(~s.wide);
    SHOW(s.narrow - 0x100001);
    SHOW(s.sign * 2);
    SHOW(s.sign + s.narrow);
    SHOW(s.sign / s.wide);
    SHOW(s.wide > -1);
    SHOW(s.small ? -1 : s.wide);
    SHOW(({ s.small; }) - 2 < 0);

    // A full 64-bit operand, or a cast, widens it first.
    SHOW(s.narrow - 0x100001L);
    SHOW((unsigned long long)s.wide << 8);
    SHOW(s.wide * 2.0);

    long total = -1;
    SHOW(total /= s.narrow);
    SHOW(s.wide++ << 4);
    SHOW((s.wide = -1) + 1);
    SHOW(s.wide /= -1);
}
