int weigh(void);
void print_label(int price);

int ship(void) {
    int gross = weigh();
    int net = gross - 20;
    print_label(net * 4);
    return 0;
}

int ship_and_tell(void) {
    int gross = weigh();
    int net = gross - 20;
    print_label(net * 4);
    return gross;
}
