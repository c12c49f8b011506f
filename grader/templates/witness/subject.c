int set_both(int *restrict first, int *restrict second) {
    *first = 1;
    *second = 2;
    return *first;
}
