int total(const int *bias, int n) {
    int sum = 0;
    for (int i = 0; i < n; i++)
        sum += *bias;
    return sum;
}
