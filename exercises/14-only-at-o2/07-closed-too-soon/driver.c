#include <stdio.h>

int total(const int *prices, int count);

int main(void) {
    int small[] = {{{price}}, 5}, huge[] = {2000000000, 2000000000};
    printf("%d ", total(small, 2));
    printf("%s\n", total(huge, 2) == -1 ? "refused" : "accepted");
    return 0;
}
