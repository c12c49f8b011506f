#include <stdio.h>
#include <string.h>

void print_table(const int *ids, int count);

void format_row(char *row, int id) {
    memset(row, 'a' + id % 26, id);
    row[id] = 0;
}

void print_row(const char *row) { printf("%c %zu\n", row[0] ? row[0] : '-', strlen(row)); }

int main(void) {
    int ids[40] = {599, 3, 0, 77};
    print_table(ids, -1);
    print_table(ids, 1);
    print_table(ids, 40);
    return 0;
}
