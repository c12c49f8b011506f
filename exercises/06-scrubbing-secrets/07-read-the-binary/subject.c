#include <stdlib.h>
#include <string.h>
#include "key.h"

void drop_here(struct key *k) {
    memset(k, 0, sizeof k->bytes);
    __asm__ volatile("" : : "r"(k) : "memory");
    free(k);
}

void drop_there(struct key *k) {
    erase(k, sizeof *k);
    free(k);
}
