int settle(int *state, int *cost, int amount);

int main(void) {
    int state, cost;
    return settle(&state, &cost, 1) != 14;
}
