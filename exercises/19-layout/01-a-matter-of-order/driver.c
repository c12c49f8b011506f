#include <stdlib.h>

struct order;
size_t order_size(void);
void place(struct order *, char, double, short, int, char);
void show(const struct order *);

int main(void) {
    struct order *order = malloc(order_size());
    place(order, 'B', 2.5, 7, 10, 1);
    show(order);
    free(order);
    return order_size() > 16;
}
