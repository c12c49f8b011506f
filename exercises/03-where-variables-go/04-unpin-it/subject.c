#include "stats.h"

void summarize(int n) {
    struct stats s = {0, 0};
    report(&s);
    const int *values = load_values();
    for (int i = 0; i < n; i++) {
        s.sum += values[i];
        s.odd += values[i] & 1;
    }
    report(&s);
}
