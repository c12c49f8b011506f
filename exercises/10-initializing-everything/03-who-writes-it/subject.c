void read_clock(long *t);
void record(const long *t);

static void fixed_clock(long *t) { *t = {{now}}; }

void assigned_here(void) {
    long t;
    t = {{now}};
    record(&t);
}

void assigned_nearby(void) {
    long t;
    fixed_clock(&t);
    record(&t);
}

void assigned_far_away(void) {
    long t;
    read_clock(&t);
    record(&t);
}
