long total;

void add_up(int n) {
    for (int i = 0; i < n; i++)
        total += i;
}

int test(void) {
    add_up(5);
    return total;
}
