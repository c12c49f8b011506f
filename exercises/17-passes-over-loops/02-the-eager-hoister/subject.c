int sum(const int *p, int n) {
    int total = 0;
    for (int i = 0; i < n; i++)
        total += *p;
    return total;
}

int test(void) {
    int x = 5;
    return sum(&x, 3);
}
