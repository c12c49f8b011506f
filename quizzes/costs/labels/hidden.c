#include <stdio.h>

void print_labels(int n);
void format_label(char label[512], int number) { sprintf(label, "%511d", number); }

int main(void) {
    print_labels(0);
    print_labels(23);
    return 0;
}
