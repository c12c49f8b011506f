#include <stdlib.h>
#include <string.h>

struct order;
size_t order_size(void);
void place(struct order *, char, double, short, int, char);
void show(const struct order *);

int main(void) {
    struct order *first = malloc(order_size()), *second = malloc(order_size());
    place(first, -128, 1e100 / 3, -32768, 2147483647, 127);
    memcpy(second, first, order_size());
    place(first, 127, -0.1, 32767, -2147483647, -128);
    show(first);
    show(second);
    free(first);
    free(second);
    return order_size() > 16;
}
