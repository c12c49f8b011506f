#include <stdio.h>
enum { LENGTH = 1500 };
static int least(int a, int b) { return a < b ? a : b; }

int distance(const char *a, const char *b, int length) {
    static int rows[2][LENGTH + 1];
    for (int j = 0; j <= length; j++) rows[0][j] = j;
    for (int i = 1; i <= length; i++) {
        int *now = rows[i & 1], *before = rows[~i & 1];
        now[0] = i;
        for (int j = 1; j <= length; j++)
            now[j] = least(least(now[j - 1], before[j]) + 1, before[j - 1] + (a[i - 1] != b[j - 1]));
    }
    return rows[length & 1][length];
}

int main(void) {
    char a[LENGTH], b[LENGTH];
    long total = 0;
    for (int round = 1; round <= 30; round++) {
        for (int i = 0; i < LENGTH; i++) a[i] = 'a' + i * round % 5, b[i] = 'a' + (i * i + round) % 7;
        total += distance(a, b, LENGTH);
    }
    printf("%ld\n", total);
}
