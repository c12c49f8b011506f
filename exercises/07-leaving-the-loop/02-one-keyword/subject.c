void fill(int *out, const int *step, int n) {
    for (int i = 0; i < n; i++)
        out[i] = *step + i;
}

void fill_restrict(int *restrict out, const int *step, int n) {
    for (int i = 0; i < n; i++)
        out[i] = *step + i;
}
