#include <stdio.h>

void print_labels(int n);
void format_label(char label[512], int number) { sprintf(label, "box %d", number); }

int main(void) {
    print_labels({{n}});
    return 0;
}
