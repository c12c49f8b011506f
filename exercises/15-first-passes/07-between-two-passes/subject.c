int settle(int *state, int *cost, int amount) {
    int rate = 6;
    *state = 1;
    *cost = amount * (rate + 1);
    int due = *cost;
    *state = 2;
    return due + *cost;
}
