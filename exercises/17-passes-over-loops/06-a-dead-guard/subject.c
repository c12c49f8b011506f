int twice(int x) {
    static int ready;
    if (!ready)
        ready = 1;
    return 2 * x;
}
