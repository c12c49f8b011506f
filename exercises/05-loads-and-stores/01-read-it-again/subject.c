#include "item.h"

int cubic(const int *x) {
    return *x * *x * *x + *x;
}

int restock(struct item *item, int count) {
    item->price = {{price}};
    item->count = count;
    return item->price * item->count;
}

int restock_and_count(struct item *item, int count, int *total) {
    item->price = {{price}};
    *total = count;
    item->count = count;
    return item->price * item->count;
}
