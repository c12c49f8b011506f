int test(int x) {
    int zero = 0;
    return zero - x;
}
