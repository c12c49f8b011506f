#include <stdio.h>
enum { SIDE = 200 };
static double warm[SIDE][SIDE], next[SIDE][SIDE];
static int cells[SIDE * SIDE], blurred[SIDE * SIDE];

static void spread(int side, double from[SIDE][SIDE], double to[SIDE][SIDE]) {
    for (int i = 1; i < side - 1; i++)
        for (int j = 1; j < side - 1; j++)
            to[i][j] = 0.2 * (from[i][j] + from[i][j - 1] + from[i][j + 1] + from[i + 1][j] + from[i - 1][j]);
}

__attribute__((noinline)) void blur(int *to, const int *from, int width, int height) {
    for (int y = 1; y < height - 1; y++)
        for (int x = 1; x < width - 1; x++)
            to[y * width + x] = (4 * from[y * width + x] + from[y * width + x - 1] + from[y * width + x + 1]
                                 + from[(y - 1) * width + x] + from[(y + 1) * width + x]) >> 3;
}

int main(void) {
    for (int i = 0; i < SIDE; i++)
        for (int j = 0; j < SIDE; j++) warm[i][j] = cells[i * SIDE + j] = i * (j + 2) % 1009;
    for (int step = 0; step < 600; step++) {
        spread(SIDE, warm, next);
        spread(SIDE, next, warm);
        blur(blurred, cells, SIDE, SIDE);
        blur(cells, blurred, SIDE, SIDE);
    }
    printf("%.6f %d\n", warm[SIDE / 2][SIDE / 3], cells[3 * SIDE + 3]);
}
