#include <stdio.h>

struct stats { long sum; double squares; };
long examined, odd;

void gather(struct stats *stats, const int *v, int n) {
    for (int i = 0; i < n; i++) {
        stats->sum += v[i];
        stats->squares += v[i] * v[i];
    }
}

int find(const int *v, int n, int wanted) {
    for (int i = 0; i < n; i++) {
        examined++;
        if (v[i] == wanted)
            return i;
        if (v[i] % 8 == 1)
            odd++;
    }
    return -1;
}

int main(void) {
    int v[40];
    for (int i = 0; i < 40; i++)
        v[i] = i * 3;
    struct stats stats = {0, 0};
    gather(&stats, v, 40);
    int found = find(v, 40, 90), missing = find(v, 40, 1);
    printf("%ld %g %d %d %ld %ld\n", stats.sum, stats.squares, found, missing, examined, odd);
}
