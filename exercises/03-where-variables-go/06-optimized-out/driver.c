#include <stdio.h>

void bill(int count);

void print_total(int total) { printf("%d\n", total); }

int main(void) {
    bill(3);
    return 0;
}
