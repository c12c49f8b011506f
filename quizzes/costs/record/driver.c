int checksum(void);

int fetch(unsigned char *record) {
    record[0] = 0;
    return 1;
}

int main(void) {
    for (int i = 0; i < {{calls}}; i++)
        checksum();
    return 0;
}
