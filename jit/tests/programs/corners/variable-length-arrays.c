#include <stdio.h>
#define SHOW(x) printf("%s = %ld\n", #x, (long)(x))
static int calls;
static int three(void) { return calls++, 3; }
static long trace(int n, int matrix[n][n]) {
    long sum = 0;
    for (int i = 0; i < n; i++) sum += matrix[i][i];
    return sum * 100 + sizeof *matrix;
}
static int bumps(int n, char text[n++]) { return n; }
static void jumps(int n) {
    int round = 0;
again:;
    char big[n];
    big[n - 1] = round;
    if (++round < 5000) goto again;
    for (int i = 0; i < 5000; i++) {
        long more[n];
        more[i] = i;
        if (more[i] % 2) continue;
        switch (i) { case 4998: { char last[n]; last[0] = 1; round += last[0]; break; } }
    }
    SHOW(round + big[n - 1]);
}

int main(void) {
    int n = 3, matrix[n][n];
    typedef char Row[n + 1];
    n = 10;
    Row rows[2], *row = rows;
    for (int i = 0; i < 9; i++) matrix[i / 3][i % 3] = i;
    SHOW(trace(3, matrix));
    SHOW(sizeof matrix + sizeof(Row) + sizeof rows);
    SHOW((char *)++row - (char *)rows);
    SHOW(&matrix[2] - matrix);
    SHOW(sizeof(int[three()][2]));
    SHOW(sizeof(int (*)[2]) + _Alignof(int[three()]));
    int (*view)[three()] = (int (*)[three()])matrix;
    SHOW(view[2][1] + calls);
    __typeof__(matrix) twin;
    SHOW(sizeof twin + sizeof *view++);
    SHOW(**view + bumps(1, "a"));
    jumps(100000);
}
