// Writes a string of at most 600 bytes, terminator included.
void format_row(char *row, int id);
void print_row(const char *row);

void print_table(const int *ids, int count) {
    for (int i = 0; i < count; i++) {
        char row[600];
        format_row(row, ids[i]);
        print_row(row);
    }
}
