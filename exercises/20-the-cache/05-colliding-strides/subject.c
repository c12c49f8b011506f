static _Alignas(64) int table[8][128];

void put(int row, int column, int value) {
    table[row][column] = value;
}

int count_above(int column, int limit) {
    int count = 0;
    for (int row = 0; row < 8; row++)
        count += table[row][column] > limit;
    return count;
}
