#include <stdio.h>
#include <stdlib.h>
#include "list.h"

int main(void) {
    struct totals list = {0};
    for (int value = 1; value <= {{count}}; value++)
        append(&list, value);
    printf("%d\n", list.at[list.count - 1]);
    free(list.at);
    return 0;
}
