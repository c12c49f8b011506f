// Switches that become tables, searches and chains, at the edges of their types.
#include <limits.h>
#include <stdio.h>

int dense(int x) {
    switch (x) {
    case -3: return 1;
    case -2: case 0: x += 10;
    case 1: return x;
    case 2: x = 7; break;
    case 4: return 40;
    default: x = -1;
    }
    return x;
}

int sparse(long x) {
    switch (x) {
    case LONG_MIN: return 1;
    case -5000000000: return 2;
    case 0: case 1: case 2: return 3;
    case 3: return 4;
    case 4: return 5;
    case 100: return 6;
    case LONG_MAX: return 7;
    }
    return 0;
}

int topmost(unsigned x) {
    switch (x) {
    case INT_MAX - 2u: return 1;
    case INT_MAX - 1u: return 2;
    case INT_MAX: return 3;
    case INT_MAX + 1u: return 4;
    case INT_MAX + 2u: return 5;
    case UINT_MAX: return 6;
    }
    return 0;
}

int bytes(signed char x) {
    switch (x) {
    case -128: return 1;
    case -100 ... -60: return 2;
    case 20 ... 60: return 3;
    case 127: return 4;
    }
    return 0;
}

volatile long probes[] = {LONG_MIN, -5000000000, INT_MIN, INT_MIN + 1, -128, -70, -4, -3, -2, -1, 0, 1, 2, 3, 4, 5, 60,
                          61, 100, 127, INT_MAX - 3, INT_MAX - 2, INT_MAX, 1l << 32, LONG_MAX};

int main(void) {
    for (unsigned i = 0; i < sizeof probes / sizeof probes[0]; i++)
        printf("%d %d %d %d\n", dense(probes[i]), sparse(probes[i]), topmost(probes[i]), bytes(probes[i]));
}
