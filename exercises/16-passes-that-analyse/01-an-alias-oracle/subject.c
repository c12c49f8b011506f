int ticks, history[8];

int step(int *v, int i) {
    v[1] = v[0] + 1;
    v[2] = v[0] + v[1];
    int sum = v[0] + v[1] + v[2];
    ticks++;
    history[i] = sum;
    return ticks;
}
