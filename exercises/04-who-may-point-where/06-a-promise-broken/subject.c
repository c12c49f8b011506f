void add_twice(int *restrict total, const int *restrict amount) {
    *total += *amount;
    *total += *amount;
}
