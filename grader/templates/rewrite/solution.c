void count_zeros(int *count, const int *values, int n) {
    int zeros = 0;
    for (int i = 0; i < n; i++)
        zeros += values[i] == 0;
    *count = zeros;
}
