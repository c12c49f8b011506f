void lift(int *restrict samples, const int *offset, int n) {
    for (int i = 0; i < n; i++)
        samples[i] += *offset;
}

void lift_plain(int *samples, const int *offset, int n) {
    for (int i = 0; i < n; i++)
        samples[i] += *offset;
}

int with_bonus(const int *scores, const int bonus[static 1], int n) {
    int total = 0;
    for (int i = 0; i < n; i++)
        if (scores[i] > 90)
            total += *bonus;
    return total;
}
