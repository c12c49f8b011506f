#include <stdio.h>
#include "list.h"

void describe(char *line, long value) { snprintf(line, 200, "item %ld", value); }
void emit(const char *line) { puts(line); }

static struct node nodes[20];

int main(void) {
    for (int i = 0; i < 20; i++)
        nodes[i] = (struct node){i < 19 ? &nodes[i + 1] : NULL, i};
    printf("%ld %ld\n", links(nodes, 0), total(nodes));
    print_backwards(nodes);
    return 0;
}
