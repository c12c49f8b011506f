#include <stdio.h>
#include "node.h"

int main(void) {
    struct node third = {30, NULL}, second = {20, &third}, first = {10, &second};
    printf("%d\n", find(&first, 20) == &second);
    return 0;
}
