int clear(int *word, short *halves) {
    *word = {{mark}};
    halves[0] = 0;
    halves[1] = 0;
    return *word;
}
