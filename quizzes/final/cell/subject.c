struct cell {
    int above, beside;
};

int cell_index(int row, int column) {
    struct cell c = {.above = row * {{columns}}, .beside = column + {{border}}};
    int index = c.above + c.beside;
    return index;
}
