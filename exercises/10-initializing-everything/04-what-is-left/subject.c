void publish(const long *values);

void some_of_it(long x) {
    long values[4];
    values[0] = x;
    values[1] = x;
    publish(values);
}

void all_of_it(long x) {
    long values[4];
    values[0] = x;
    values[1] = x;
    values[2] = x;
    values[3] = x;
    publish(values);
}

void by_a_loop(long x) {
    long values[{{n}}];
    for (int i = 0; i < {{n}}; i++)
        values[i] = x + i;
    publish(values);
}
