int total, fee, rate;
volatile int port;

void audit(void);

int post(int *entry, int amount) {
    total = amount;
    fee = 2;
    int sum = total;
    *entry = amount;
    sum += fee;
    rate = 3;
    port = 7;
    sum += port;
    sum += rate;
    return sum;
}

int first, second, third, fourth;

int reset(const int *seen) {
    first = 1;
    audit();
    first = 0;
    second = 1;
    int old = *seen;
    second = 0;
    third = 1;
    old += fourth;
    third = 0;
    fourth = 1;
    return old;
}
