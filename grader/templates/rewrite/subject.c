void count_zeros(int *count, const int *values, int n) {
    *count = 0;
    for (int i = 0; i < n; i++)
        *count += values[i] == 0;
}
