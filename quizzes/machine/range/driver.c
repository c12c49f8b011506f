#include <stdio.h>
#include "range.h"

void by_field(long), by_address(long), by_member(long);

void show_range(const struct range *r) { printf("%ld..%ld\n", r->low, r->high); }
void show_long(long value) { printf("%ld\n", value); }
void show_at(const long *value) { printf("%ld\n", *value); }

int main(void) {
    by_field(10);
    by_address(20);
    by_member(30);
    return 0;
}
