int count_above(const int *values, const int *limit, int n) {
    int above = 0;
    for (int i = 0; i < n; i++)
        above += values[i] > *limit;
    return above;
}
