#include <stdio.h>
#include "item.h"

int cubic(const int *x);
int restock(struct item *item, int count);
int restock_and_count(struct item *item, int count, int *total);

int main(void) {
    struct item item;
    int x = 3, total;
    printf("%d\n", cubic(&x));
    printf("%d\n", restock(&item, 2));
    printf("%d\n", restock_and_count(&item, 2, &total));
    return 0;
}
