#include <stdio.h>

void print_table(const int *ids, int count);

void format_row(char *row, int id) { sprintf(row, "row %d", id); }
void print_row(const char *row) { puts(row); }

int main(void) {
    int ids[] = {4, 8, 15, 16, 23, 42};
    for (int i = 0; i < {{empty}}; i++)
        print_table(ids, 0);
    print_table(ids, 6);
    print_table(ids, 4);
    return 0;
}
