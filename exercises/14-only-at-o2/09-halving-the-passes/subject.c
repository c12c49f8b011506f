static int peek(const short *half) {
    return *half;
}

int cycle(int *word, const short *half) {
    *word = 7;
    int seen = peek(half);
    *word = 0;
    return seen;
}
