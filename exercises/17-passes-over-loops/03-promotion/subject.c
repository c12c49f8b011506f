void add_up(long *total, const int *v, int n) {
    for (int i = 0; i < n; i++)
        *total += v[i];
}
