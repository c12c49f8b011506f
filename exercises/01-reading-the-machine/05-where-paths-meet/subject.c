int postage(int grams) {
    int base = 100;
    base = base + grams;
    int price = base;
    int days = 2;
    if (grams > 500) {
        price = base * 2;
        days = 5;
    }
    return price / days + base;
}
