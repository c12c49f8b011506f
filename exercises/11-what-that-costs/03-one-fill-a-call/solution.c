void format_row(char *row, int id);
void print_row(const char *row);

void print_table(const int *ids, int count) {
    if (count <= 0)
        return;
    char row[600];
    for (int i = 0; i < count; i++) {
        format_row(row, ids[i]);
        print_row(row);
    }
}
