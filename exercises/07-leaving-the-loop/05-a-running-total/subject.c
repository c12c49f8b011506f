void add_up(int *total, const int *values, int n) {
    for (int i = 0; i < n; i++)
        *total += values[i];
}

void add_up_wide(long *total, const int *values, int n) {
    for (int i = 0; i < n; i++)
        *total += values[i];
}

void add_up_locally(int *total, const int *values, int n) {
    int sum = *total;
    for (int i = 0; i < n; i++)
        sum += values[i];
    *total = sum;
}
