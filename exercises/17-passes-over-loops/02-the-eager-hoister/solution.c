int sum(const int *p, int n) {
    int total = 0;
    for (int i = 0; i < n; i++)
        total += *p;
    return total;
}

int test(void) {
    return sum(0, 0);
}
