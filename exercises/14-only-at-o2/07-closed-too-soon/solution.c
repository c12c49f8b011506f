int total(const int *prices, int count) {
    int sum = 0;
    for (int i = 0; i < count; i++)
        if (__builtin_add_overflow(sum, prices[i], &sum))
            return -1;
    return sum;
}
