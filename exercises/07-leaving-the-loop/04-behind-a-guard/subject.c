int with_bonus(const int *scores, const int *bonus, int n) {
    int total = 0;
    for (int i = 0; i < n; i++)
        if (scores[i] > 90)
            total += *bonus;
    return total;
}

int with_base(const int *scores, const int *bonus, int n) {
    int total = *bonus;
    for (int i = 0; i < n; i++)
        if (scores[i] > 90)
            total += *bonus;
    return total;
}
