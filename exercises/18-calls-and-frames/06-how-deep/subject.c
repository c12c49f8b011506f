#include "list.h"

void print_backwards(const struct node *list) {
    if (!list)
        return;
    print_backwards(list->next);
    char line[200];
    describe(line, list->value);
    emit(line);
}
