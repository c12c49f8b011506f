void normalize(int *restrict readings, const int *baseline, int n) {
    for (int i = 0; i < n; i++)
        readings[i] -= *baseline;
}
