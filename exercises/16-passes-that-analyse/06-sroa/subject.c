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
