void bump(int *p) {
    ++*p;
}

int test(void) {
    int count = 1;
    bump(&count);
    return count;
}
