#include <stdio.h>
#include <stdlib.h>
#include "list.h"

int main(void) {
    struct totals list = {0};
    for (int i = 0; i < 70; i++)
        append(&list, i * i % 23 - 9);
    for (int i = 0; i < list.count; i++)
        printf("%d\n", list.at[i]);
    free(list.at);
    return 0;
}
