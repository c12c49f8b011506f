int left[8], right[8], spare[8];

int *lookup(void);
void publish(int *address);

int either(int side, int i, int j) {
    int *row = side ? left : right;
    spare[j] = 1;
    left[j] = 2;
    row[i] = 3;
    return spare[j] + left[j];
}

int early_and_late(int *given) {
    int mine = 0;
    publish(&mine);
    int *found = lookup();
    mine = 1;
    *given = 2;
    *found = 3;
    return mine;
}
