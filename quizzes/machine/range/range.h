struct range {
    long low, high, step;
};

void show_range(const struct range *r);
void show_long(long value);
void show_at(const long *value);
