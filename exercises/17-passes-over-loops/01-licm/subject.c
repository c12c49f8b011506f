int bias;

void scale(long *out, const int *step, int n) {
    for (int i = 0; i < n; i++) {
        out[i] = *step * 3;
        if (i & 1)
            out[i] += bias;
    }
}
