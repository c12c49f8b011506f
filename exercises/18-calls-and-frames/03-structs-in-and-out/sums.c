#include "shapes.h"

int of_point(struct point p) { return p.x + p.y; }

long of_span(struct span s) { return s.from + s.to; }

long of_box(struct box b) { return b.wide + b.tall + b.deep; }

long crowded(long a, long b, long c, long d, long e, struct span s, long k) {
    return a + b + c + d + e + s.from + s.to + k;
}
