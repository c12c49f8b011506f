int level;

void raise_it(void) {
    level++;
}

int test(void) {
    level = 1;
    raise_it();
    return level;
}
