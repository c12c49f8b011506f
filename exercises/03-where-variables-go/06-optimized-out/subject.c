void print_total(int total);

void bill(int count) {
    int rate = {{rate}};
    int net = count * rate;
    int total = net + 7;
    print_total(total);
}
