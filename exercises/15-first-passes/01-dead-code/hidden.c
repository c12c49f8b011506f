#include <stdio.h>

int sum(const int *v, int n) {
    int total = 0;
    for (int i = 0; i < n; i++) {
        int ahead = v[i + 1] * 3 + v[0];
        long wide = (long)ahead * ahead - 7;
        total += v[i];
    }
    return total;
}

int pick(const int *v, int which) {
    int first = v[0] + 1, second = v[1] * first, unused = second ^ v[2];
    if (which > 1)
        return which;
    int ratio = first / (which + 5);
    return which ? 7 : 8;
}

int main(void) {
    int v[21];
    for (int i = 0; i < 21; i++)
        v[i] = i * i - 9;
    printf("%d\n", sum(v, 20));
    for (int i = 0; i < 4; i++)
        printf("%d\n", pick(v, i));
}
