#include "list.h"

long links(const struct node *list, long seen) {
    return list->next ? links(list->next, seen + 1) : seen;
}

long total(const struct node *list) {
    return list ? list->value + total(list->next) : 0;
}
