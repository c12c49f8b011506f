void show(const int *numbers);

int clamp(int low, int high, int *out) {
    int limits[2], shown[1];
    limits[0] = low;
    shown[0] = high;
    show(shown);
    *out = limits[0] + shown[0];
    show(out);
    return limits[0];
}
