static int count_bits(int n) {
    int count = 0;
    for (; n; n >>= 1)
        count += n & 1;
    return count;
}

struct Table {
    unsigned char bits[{{size}}];

    Table() {
        for (int i = 0; i < {{size}}; i++)
            bits[i] = count_bits(i);
    }
};

int bits_in(unsigned n) {
    static const Table table;
    return table.bits[n % {{size}}];
}
