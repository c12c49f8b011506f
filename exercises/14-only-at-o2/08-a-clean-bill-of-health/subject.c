// Reads a table in another file. It changes nothing, so someone has marked it.
__attribute__((const)) int price_of(int item);
void set_price(int item, int price);

// Takes `amount` off an item's price, which cannot go below 0, and returns the real saving.
int discount(int item, int amount) {
    int before = price_of(item);
    set_price(item, before - amount);
    return before - price_of(item);
}
