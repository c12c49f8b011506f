struct queue {
    int next, last, busy;
};

void announce(int number);
int issue(struct queue *q);
