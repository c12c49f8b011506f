#include "shapes.h"

void few(void) {
    long a = sample(), b = sample(), c = sample();
    report(a, b, c);
}

void many(void) {
    long a = sample(), b = sample(), c = sample();
    long d = sample(), e = sample(), f = sample();
    long g = sample(), h = sample(), i = sample();
    report(a, b, c, d, e, f, g, h, i);
}

long area(void) {
    struct size s = measure_size();
    return s.wide * s.tall;
}

long volume(void) {
    struct solid s = measure_solid();
    return s.wide * s.tall * s.deep;
}
