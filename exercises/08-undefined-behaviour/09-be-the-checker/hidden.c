#include <stdio.h>
#include <stdlib.h>
#include "list.h"

int main(void) {
    // The second is full already, so it must grow however large the steps are.
    struct totals lists[2] = {{0}, {calloc(3, sizeof(int)), 3, 3}};
    lists[1].at[2] = 500;
    for (int i = 0; i < 140; i++)
        append(&lists[i % 2], i * i % 23 - 9);
    for (struct totals *list = lists; list < lists + 2; list++) {
        for (int i = 0; i < list->count; i++)
            printf("%d\n", list->at[i]);
        free(list->at);
    }
    return 0;
}
