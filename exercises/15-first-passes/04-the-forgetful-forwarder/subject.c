int level;

int test(void) {
    level = 1;
    return level;
}
