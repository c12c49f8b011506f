// Adds up the prices, which are never negative. Gives -1 if the total does not fit in an int.
int total(const int *prices, int count) {
    int sum = 0, failed;
    for (int i = 0; i < count; i++) {
        if (prices[i] > 0 && sum + prices[i] < sum)
            failed = 1;
        else
            sum += prices[i];
    }
    return failed ? -1 : sum;
}
