#include <stdio.h>
#include <string.h>
enum { SIDE = 256 };
static unsigned char alive[SIDE][SIDE], next[SIDE][SIDE];

static void step(void) {
    for (int y = 0; y < SIDE; y++)
        for (int x = 0; x < SIDE; x++) {
            int neighbours = 0;
            for (int down = -1; down <= 1; down++)
                for (int right = -1; right <= 1; right++)
                    if (down || right) neighbours += alive[(y + down + SIDE) % SIDE][(x + right + SIDE) % SIDE];
            next[y][x] = neighbours == 3 || (neighbours == 2 && alive[y][x]);
        }
    memcpy(alive, next, sizeof alive);
}

int main(void) {
    unsigned state = 1;
    for (int i = 0; i < SIDE * SIDE; i++) alive[i / SIDE][i % SIDE] = (state = state * 1103515245 + 12345) >> 30 == 0;
    for (int generation = 0; generation < 200; generation++) step();
    int total = 0;
    for (int i = 0; i < SIDE * SIDE; i++) total += alive[i / SIDE][i % SIDE];
    printf("%d\n", total);
}
