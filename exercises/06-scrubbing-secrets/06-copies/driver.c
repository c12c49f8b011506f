#include <stdio.h>
#include <stdlib.h>
#include "secret.h"

int next_character(void) {
    static int sent;
    return sent++ < {{length}} ? '#' : 0;
}

int read_pin(void) { return 4711; }

// Looks past the 16 bytes that the allocator has used.
static int holds_secret(const volatile char *block) {
    for (int at = 16; at < 32; at++)
        if (block[at] != '#')
            return 0;
    return 1;
}

int main(void) {
    drop_secret(read_secret());
    int found = 0;
    for (size_t size = 32; size <= 512; size *= 2)
        found += holds_secret(malloc(size));
    printf("%d\n", found);
    return !check_pin(4711);
}
