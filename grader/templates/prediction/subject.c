void add_up(int *total, const int *values, int n) {
    for (int i = 0; i < n; i++)
        *total += values[i];
}
