#include <stdio.h>
#include <stdlib.h>
#include "wallet.h"

int main(void) {
    struct wallet *w = malloc(sizeof *w);
    *w = (struct wallet){.balance = 50, .owner = 7, .pin = {{pin}}};
    close_wallet(w);

    // Volatile, so that the block really is read.
    volatile struct wallet *next = malloc(sizeof *next);
    long found = next->pin;
    printf("%ld\n", found);
    return 0;
}
