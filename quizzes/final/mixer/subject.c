void amplify(long *samples, const long *gain, int n) {
    for (int i = 0; i < n; i++)
        samples[i] *= *gain;
}

void amplify_restrict(long *restrict samples, const long *restrict gain, int n) {
    for (int i = 0; i < n; i++)
        samples[i] *= *gain;
}
