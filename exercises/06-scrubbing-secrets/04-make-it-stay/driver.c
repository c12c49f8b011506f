#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include "token.h"

int main(void) {
    struct token *t = malloc(sizeof *t);
    *t = (struct token){.is_valid = 1, .value = 25};
    memset(t->key, 'K', sizeof t->key);
    printf("worth %d\n", redeem(t));

    // The same block comes back. Volatile, so that it really is read.
    volatile struct token *again = malloc(sizeof *again);
    int left = 0;
    for (size_t at = 0; at < sizeof again->key; at++)
        left += again->key[at] == 'K';
    printf("%d bytes of the key are left\n", left);
    return 0;
}
