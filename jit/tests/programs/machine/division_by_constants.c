// Dividing by a constant must agree with dividing by the same number hidden in a variable.
#include <stdio.h>

static unsigned long checked, wrong;
static unsigned long state = 1;

static unsigned long next(int round, unsigned long divisor) {
    static const unsigned long edges[] = {0, 1, -1ul, 1ul << 31, (1ul << 31) - 1, 1ul << 63, (1ul << 63) - 1, 128, 32768};
    state = state * 6364136223846793005ul + 1442695040888963407ul;
    if (round < 9) return edges[round];
    // Quotients change at multiples of the divisor, so that is where a reciprocal goes wrong.
    return round % 2 ? state >> round % 61 : state / divisor * divisor - round % 3;
}

#define CHECK(type, divisor) \
    for (int round = 0; round < 300; round++) { \
        volatile type hidden = (type)(divisor); \
        type x = (type)next(round, (divisor)); \
        checked++; \
        wrong += (type)(x / (type)(divisor)) != (type)(x / hidden) || (type)(x % (type)(divisor)) != (type)(x % hidden); \
    }
#define SMALL(type) CHECK(type, 2) CHECK(type, 3) CHECK(type, 7) CHECK(type, 10) CHECK(type, 64) CHECK(type, -2) CHECK(type, -7)
#define MEDIUM(type) SMALL(type) CHECK(type, 641) CHECK(type, 1000000007) CHECK(type, 0x7fffffff) CHECK(type, 0x80000000)
#define LARGE(type) MEDIUM(type) CHECK(type, 15) CHECK(type, 1l << 40) CHECK(type, 0x7fffffffffffffff) CHECK(type, 1ul << 63)

void narrow(void) { SMALL(signed char) SMALL(unsigned short) }
void ints(void) { MEDIUM(int) MEDIUM(unsigned) }
void longs(void) { LARGE(long) LARGE(unsigned long) }

int main(void) {
    narrow();
    ints();
    longs();
    printf("%lu checked, %lu wrong\n", checked, wrong);
}
