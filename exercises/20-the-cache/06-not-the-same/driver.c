#include <stdio.h>

double total(double grid[2][2]);

int main(void) {
    double grid[2][2] = {
        {1e20, {{first}}},
        {-1e20, {{second}}},
    };
    printf("%.0f\n", total(grid));
    return 0;
}
