#include <stdatomic.h>

_Thread_local int mine = 4;
atomic_int shared;
double samples[6] = {1, 2, 3, 0.5, 2, 8};

double mean(const double *values, int n) {
    double sum = 0;
    for (int i = 0; i < n; i++)
        if (values[i] != 2.0) sum += values[i] * 1.5;
    return sum / n;
}

long double third(long double x) { return x / 3; }

int windows(int n) {
    char bytes[n];
    struct { int words[9]; } zeros = {0}, copy;
    zeros.words[n] = 1;
    copy = zeros;
    for (int i = 0; i < n; i++) bytes[i] = copy.words[i + 1];
    return bytes[n - 1];
}

int main(void) {
    int expected = 5;
    shared = mine++;
    shared += windows(mine);
    atomic_compare_exchange_strong(&shared, &expected, 7);
    return third(mean(samples, 6)) > 100;
}
