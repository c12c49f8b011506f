__attribute__((pure)) int price_of(int item);
void set_price(int item, int price);

int discount(int item, int amount) {
    int before = price_of(item);
    set_price(item, before - amount);
    return before - price_of(item);
}
