int fetch(unsigned char *record);

int checksum(void) {
    unsigned char record[{{size}}];
    int length, sum;
    length = fetch(record);
    sum = 0;
    while (length > 0)
        sum += record[--length];
    return sum;
}
