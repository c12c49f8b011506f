#include <stdio.h>
#include <stdlib.h>
#include "list.h"

int main(void) {
    // The second is full already, so it must grow however large the steps are.
    struct totals lists[2] = {{0}, {calloc(5000, sizeof(int)), 5000, 5000}};
    lists[1].at[4999] = 500;
    for (int i = 0; i < 140; i++)
        append(&lists[i % 2], i * i % 23 - 9);
    for (struct totals *list = lists; list < lists + 2; list++) {
        for (int i = list->count - 70; i < list->count; i++)
            printf("%d\n", list->at[i]);
        free(list->at);
    }
    return 0;
}
