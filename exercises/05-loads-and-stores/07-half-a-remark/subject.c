#include "meter.h"

static void count_use(struct meter *m) { m->uses++; }
static void mark(char *seen) { *seen = 1; }

int tick(struct meter *m, long *total, char *seen) {
    int first = m->rate;
    *total += first;
    int second = m->rate;
    announce(second);
    mark(seen);
    count_use(m);
    *total += 5;
    int third = m->rate;
    return first + second + third;
}
