#include <stdio.h>

void format_label(char label[512], int number);

void print_labels(int n) {
    for (int i = 0; i < n; i++) {
        char label[512];
        format_label(label, i);
        puts(label);
    }
}
