#include <stdio.h>
static int column[16];

static int is_safe(int row, int at) {
    for (int earlier = 0; earlier < row; earlier++) {
        int apart = column[earlier] - at;
        if (apart == 0 || apart == row - earlier || apart == earlier - row) return 0;
    }
    return 1;
}

static int place(int row, int size) {
    if (row == size) return 1;
    int ways = 0;
    for (int at = 0; at < size; at++)
        if (is_safe(row, at)) column[row] = at, ways += place(row + 1, size);
    return ways;
}

int main(int argc, char **argv) { printf("%d %d\n", place(0, 10 + argc), place(0, 10)); }
