#include <stdio.h>

struct point { int x, y; };

static int spread(struct point p) {
    struct point q = { p.x * 2, p.y + 3 };
    return q.x + q.y;
}

void fill(int *out, const int *step, int n) {
    for (int i = 0; i < n; i++)
        out[i] = i * *step;
}

long total(const int *values, int n) {
    long sum = 0;
    for (int i = 0; i < n; i++)
        if (values[i] % 3)
            sum += values[i];
    return sum;
}

int main(void) {
    int values[500], step = 7;
    fill(values, &step, 500);
    struct point p = { values[10], values[20] };
    printf("%ld\n", total(values, 500));
    printf("%d\n", spread(p));
    return 0;
}
