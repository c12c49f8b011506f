#include <stdio.h>
enum { N = 200 };
static int a[N][N], b[N][N], c[N][N];

static void multiply(void) {
    for (int i = 0; i < N; i++)
        for (int j = 0; j < N; j++) {
            int sum = 0;
            for (int k = 0; k < N; k++) sum += a[i][k] * b[k][j];
            c[i][j] = sum % 1009;
        }
}

int main(void) {
    for (int i = 0; i < N; i++)
        for (int j = 0; j < N; j++) a[i][j] = (i * 7 + j) % 31, b[i][j] = (i + j * 3) % 17;
    long total = 0;
    for (int round = 0; round < 25; round++) {
        multiply();
        a[round][round] = c[round][N - 1] % 31;
        total += c[round][round];
    }
    printf("%ld\n", total);
}
