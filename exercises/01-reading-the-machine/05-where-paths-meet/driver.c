#include <stdio.h>

int postage(int grams);

int main(void) {
    printf("%d %d\n", postage(20), postage(900));
    return 0;
}
