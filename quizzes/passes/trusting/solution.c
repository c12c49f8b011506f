void bump(int *p) {
    ++*p;
}

int test(void) {
    int counts[2];
    counts[1] = 1;
    bump(&counts[1]);
    return counts[1];
}
