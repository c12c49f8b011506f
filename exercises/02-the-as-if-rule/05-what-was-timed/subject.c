volatile unsigned sink;

void store_at_end(unsigned x) {
    unsigned sum = 0;
    for (int i = 0; i < 1000; i++)
        sum += x * x;
    sink = sum;
}

void store_each(unsigned x) {
    for (int i = 0; i < 1000; i++)
        sink = x * x;
}

void load_and_store(unsigned x) {
    volatile unsigned source = x;
    for (int i = 0; i < 1000; i++) {
        unsigned copy = source;
        sink = copy * copy;
    }
}
