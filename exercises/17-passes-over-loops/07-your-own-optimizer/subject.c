struct box { int low, high; };

int spread(const int *v, int n) {
    struct box box;
    box.low = box.high = v[0];
    for (int i = 1; i < n; i++) {
        if (v[i] < box.low)
            box.low = v[i];
        if (v[i] > box.high)
            box.high = v[i];
    }
    return box.high - box.low;
}

void add_up(long *total, const int *v, const short *scale, int n) {
    for (int i = 0; i < n; i++)
        *total += v[i] * *scale;
}

int settle(int *state, long *cost, int amount) {
    *state = 1;
    *cost += amount;
    *state = 2;
    return *state + *cost;
}
