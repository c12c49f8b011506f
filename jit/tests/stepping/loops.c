int table[40];

int weigh(int *step, int *out, int n) {
    int total = 0;
    for (int i = 0; i < n; i++) {
        total += *step;
        out[i] += i;
    }
    return total;
}

int find(const int *items, int n, int wanted) {
    for (int i = 0; i < n; i++) {
        if (items[i] % 3 == 1) continue;
        for (int j = 0; j < i; j++)
            if (items[i] + items[j] == wanted) return i;
    }
    return -1;
}

int main(void) {
    int step = 3;
    weigh(&step, table, 40);
    weigh(&step, table, 0);
    return find(table, 12, 17) + find(table, 5, 99) == 12345;
}
