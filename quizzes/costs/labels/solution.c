#include <stdio.h>

void format_label(char label[512], int number);

void print_labels(int n) {
    char label[512];
    for (int i = 0; i < n; i++) {
        format_label(label, i);
        puts(label);
    }
}
