int word;

int test(void) {
    word = 0x100;
    *(unsigned char *)&word = 2;
    return word;
}
