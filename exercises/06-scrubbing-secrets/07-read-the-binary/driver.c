#include <stdio.h>
#include <stdlib.h>
#include "key.h"

static struct key *read_key(void) {
    struct key *k = calloc(1, sizeof *k);
    if (!k)
        abort();
    fread(k, 1, sizeof *k, stdin);
    return k;
}

int main(void) {
    drop_here(read_key());
    drop_there(read_key());
    return 0;
}
