#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include "token.h"

int main(void) {
    for (int value = 0; value < 4; value++) {
        struct token *t = calloc(1, sizeof *t);
        t->is_valid = value != 2;
        t->value = value * 1000 + 7;
        printf("worth %d\n", redeem(t));
    }
    struct token *t = malloc(sizeof *t);
    *t = (struct token){.is_valid = 0, .value = 90};
    memset(t->key, 'z', sizeof t->key);
    printf("worth %d\n", redeem(t));

    // The same block comes back. Volatile, so that it really is read.
    volatile struct token *again = malloc(sizeof *again);
    int left = 0;
    for (size_t at = 0; at < sizeof again->key; at++)
        left += again->key[at] == 'z';
    printf("%d bytes of the key are left\n", left);
    return 0;
}
