#ifdef INTERCHANGED
#define FOR_EACH_CELL for (int i = 0; i < 2; i++) for (int j = 0; j < 2; j++)
#else
#define FOR_EACH_CELL for (int j = 0; j < 2; j++) for (int i = 0; i < 2; i++)
#endif

// Copies a square of 2 by 2 pixels, in pictures that are 4 pixels wide.
void copy_square(int *to, const int *from) {
    FOR_EACH_CELL
        to[4 * i + j] = from[4 * i + j];
}

double total(double grid[2][2]) {
    double sum = 0;
    FOR_EACH_CELL
        sum += grid[i][j];
    return sum;
}
