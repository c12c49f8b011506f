// Enough blocks that building SSA form takes its shortcuts, past loops and jumps in both directions.
#include <stdio.h>

#define EACH(X) X(0) X(1) X(2) X(3) X(4) X(5) X(6) X(7) X(8) X(9) X(10) X(11) X(12) X(13) X(14)
#define DECLARE(n) unsigned early##n = x + n, looped##n = n, jumped##n = 0;
#define WORK(n)                                                                                    \
    if (x >> n % 4 & 1)                                                                            \
        early##n *= 3;                                                                             \
    for (unsigned i = 0; i < x % 4; i++) {                                                         \
        if (i & 1)                                                                                 \
            sum += looped##n;                                                                      \
        if (sum % 7 == 0)                                                                          \
            break;                                                                                 \
        looped##n += early##n;                                                                     \
    }                                                                                              \
    if (sum & 2)                                                                                   \
        goto inside##n;                                                                            \
    again##n:                                                                                      \
    if (sum & 4)                                                                                   \
        sum ^= jumped##n;                                                                          \
    inside##n:                                                                                     \
    if (++jumped##n < 3)                                                                           \
        goto again##n;
#define GATHER(n) sum = sum * 31 + early##n + looped##n + jumped##n;

unsigned run(unsigned x) {
    unsigned sum = 1;
    EACH(DECLARE)
    EACH(WORK)
    EACH(GATHER)
    return sum;
}

int main(void) {
    for (unsigned x = 0; x < 16; x++)
        printf("%u\n", run(x));
}
