#include <stdio.h>
#include "order.h"

void by_address(int, int), by_value(int, int), by_member(int, int), by_helper(int, int);

void log_order(const struct order *o) { printf("%d at %d\n", o->count, o->price); }
void log_number(int number) { printf("%d\n", number); }
void log_pointer(const int *number) { printf("%d\n", *number); }

int main(void) {
    by_address(25, 4);
    by_value(25, 4);
    by_member(25, 4);
    by_helper(25, 4);
    return 0;
}
