// Each element is the sum of all the values so far.
struct totals {
    int *at;
    int count, room;
};

void append(struct totals *list, int value);
