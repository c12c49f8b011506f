#include <stdio.h>

int longest_run(const int *v, int n);

int main(void) {
    printf("%d\n", longest_run((int[]){1, 0, 2, 3, 4, 0, 5}, 7));
}
