#include <stdio.h>

void load(int count);

static int next = 3;

void read_id(int *id) { *id = next += 7; }
void read_name(char *name) { sprintf(name, "%0*d", next % 150 + 1, next); }
void read_page(char *page) { sprintf(page, "page %d", next); }
void store(int id, const char *name, const char *page) { printf("%d %s %s\n", id, name, page); }

int main(void) {
    load(0);
    load(95);
    return 0;
}
