#include <stdio.h>

int ends(int, int, int, int, int, int, int, int);
long six(long, long, long, long, long, long);
int nine(char, char, char, char, char, char, int, int, int);
double mixed(double, double, long, long, long, long, long, long, long);

int main(void) {
    printf("%d\n", ends(1, 2, 3, 4, 5, 6, 7, 8));
    printf("%ld\n", six(1, 2, 3, 4, 5, 6));
    printf("%d\n", nine(1, 2, 3, 4, 5, 6, 7, 8, 9));
    printf("%g\n", mixed(0.5, 4.0, 1, 2, 3, 4, 5, 6, 7));
    return 0;
}
