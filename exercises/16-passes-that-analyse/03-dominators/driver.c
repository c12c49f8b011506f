#include <stdio.h>

int price(int count, int each, int limit);

int main(void) {
    printf("%d %d\n", price(9, 7, 50), price(2, 7, 50));
}
