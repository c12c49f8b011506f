long hits;

void count(const int *v, int n) {
    for (int i = 0; i < n; i++)
        if (v[i] < 0)
            hits++;
}
