struct meter {
    int rate, uses;
};

void announce(int rate);
int tick(struct meter *m, long *total, char *seen);
