#include <stdio.h>

unsigned mix(unsigned hash, unsigned byte);
int midpoint(int low, int high);
int fee(int amount);

int main(void) {
    mix(4000000000, 7);
    fee(500);
    printf("%d\n", midpoint(2000000000, 2000000000));
    return 0;
}
