int choose(int *mode, int fast) {
    if (fast)
        *mode = 8;
    else
        *mode = 3;
    return *mode;
}

int begin(int *status, int size) {
    *status = -1;
    if (size < 0)
        return 0;
    *status = size;
    return 1;
}

void stamp(unsigned *word, unsigned value) {
    *word = value;
    *(unsigned char *)word = 0x7F;
}
