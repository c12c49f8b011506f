#include <stdlib.h>
#include "list.h"

void append(struct totals *list, int value) {
    int *last = list->count ? &list->at[list->count - 1] : NULL;
    if (list->count == list->room) {
        list->room += 4;
        list->at = realloc(list->at, list->room * sizeof(int));
    }
    list->at[list->count++] = last ? *last + value : value;
}
