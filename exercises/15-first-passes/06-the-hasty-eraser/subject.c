int word;

int test(void) {
    word = 1;
    word = 2;
    return word;
}
