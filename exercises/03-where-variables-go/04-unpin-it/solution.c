#include "stats.h"

void summarize(int n) {
    int sum = 0, odd = 0;
    report(&(struct stats){sum, odd});
    const int *values = load_values();
    for (int i = 0; i < n; i++) {
        sum += values[i];
        odd += values[i] & 1;
    }
    report(&(struct stats){sum, odd});
}
