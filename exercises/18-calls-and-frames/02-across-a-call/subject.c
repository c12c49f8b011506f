long price(long item);

long total(const long *items, long n) {
    long sum = 0;
    for (long i = 0; i < n; i++)
        sum += price(items[i]);
    return sum;
}
