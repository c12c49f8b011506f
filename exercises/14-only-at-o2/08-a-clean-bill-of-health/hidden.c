#include <stdio.h>

int discount(int item, int amount);

static int prices[] = {10, 250, 0};

int price_of(int item) { return prices[item]; }
void set_price(int item, int price) { prices[item] = price < 0 ? 0 : price; }

int main(void) {
    for (int i = 0; i < 12; i++) {
        int saving = discount(i % 3, 13 * i);
        printf("%d %d\n", saving, prices[i % 3]);
    }
    return 0;
}
