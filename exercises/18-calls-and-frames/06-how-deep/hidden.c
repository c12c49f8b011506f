#include <stdio.h>
#include "list.h"

void describe(char *line, long value) { snprintf(line, 200, "%0*ld", value == 4 ? 199 : 1, value); }
void emit(const char *line) { puts(line); }

static struct node nodes[100];

int main(void) {
    for (int i = 0; i < 100; i++)
        nodes[i] = (struct node){i ? &nodes[i - 1] : NULL, i * i};
    print_backwards(NULL);
    print_backwards(&nodes[0]);
    print_backwards(&nodes[99]);
    return 0;
}
