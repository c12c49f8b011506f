#include <stdio.h>

int discount(int item, int amount);

static int prices[] = {100, 250};

int price_of(int item) { return prices[item]; }
void set_price(int item, int price) { prices[item] = price < 0 ? 0 : price; }

int main(void) {
    printf("%d\n", discount(1, {{amount}}));
    return 0;
}
