#include <stdio.h>
#include <stdlib.h>
#include "login.h"

int main(void) {
    log_out(log_in("guest", "black{{rest}}"));

    // Volatile, so that the compiler really reads a block that nothing has initialized.
    volatile char *block = malloc(sizeof(struct login));
    for (size_t at = 16; at < sizeof(struct login); at++) {
        char c = block[at];
        if (c == '-' || (c >= 'a' && c <= 'z'))
            putchar(c);
    }
    return 0;
}
