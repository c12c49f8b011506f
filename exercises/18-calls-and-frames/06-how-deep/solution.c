#include "list.h"

__attribute__((noinline)) static void print_one(long value) {
    char line[200];
    describe(line, value);
    emit(line);
}

void print_backwards(const struct node *list) {
    if (!list)
        return;
    print_backwards(list->next);
    print_one(list->value);
}
