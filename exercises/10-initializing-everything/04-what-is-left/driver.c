void some_of_it(long x), all_of_it(long x), by_a_loop(long x);

void publish(const long *values) {}

int main(void) {
    some_of_it(1);
    all_of_it(2);
    by_a_loop(3);
    return 0;
}
