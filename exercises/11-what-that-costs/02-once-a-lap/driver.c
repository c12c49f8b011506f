#include <stdio.h>

void declared_inside(int n), declared_outside(int n);

void describe(char *line, int item) { sprintf(line, "item %d", item); }

int main(void) {
    declared_inside({{n}});
    declared_outside({{n}});
    return 0;
}
