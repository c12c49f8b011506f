#include <stdio.h>
#include <string.h>

void load(int count);

static int next, total;

void read_id(int *id) { *id = next++; }
void read_name(char *name) { strcpy(name, "rowan"); }
void read_page(char *page) { strcpy(page, "index"); }
void store(int id, const char *name, const char *page) { total += id + strlen(name) + strlen(page); }

int main(void) {
    load(1000);
    printf("%d\n", total);
    return 0;
}
