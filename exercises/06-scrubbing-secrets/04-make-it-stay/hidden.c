#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include "token.h"

enum { SIZE = sizeof((struct token *)0)->key };

// Redeems a token whose key has zeros in it, and gives what is then found in its place.
static void redeem_and_look(int is_valid, int mask, char *found) {
    struct token *t = malloc(sizeof *t);
    *t = (struct token){.is_valid = is_valid, .value = 90};
    for (int at = 0; at < SIZE; at++)
        t->key[at] = at % 9 == 5 ? 0 : (at % 26 + 'a') ^ mask;
    volatile uintptr_t address = (uintptr_t)t;
    printf("worth %d\n", redeem(t));

    // Volatile, so that it really is read.
    volatile struct token *again = malloc(sizeof *again);
    puts((uintptr_t)again == address ? "the block came back" : "the block was kept");
    for (int at = 0; at < SIZE; at++)
        found[at] = again->key[at];
    free((void *)again);
}

int main(void) {
    for (int value = 0; value < 4; value++) {
        struct token *t = calloc(1, sizeof *t);
        t->is_valid = value != 2;
        t->value = value * 1000 + 7;
        printf("worth %d\n", redeem(t));
    }
    // What is left must not depend on the key. Random filler may seem to in a few bytes.
    for (int is_valid = 0; is_valid < 2; is_valid++) {
        char one[SIZE], other[SIZE];
        redeem_and_look(is_valid, 0, one);
        redeem_and_look(is_valid, ' ', other);
        int telling = 0, different = 0;
        for (int at = 0; at < SIZE; at++) {
            telling += (one[at] ^ other[at]) == ' ';
            different += one[at] != other[at];
        }
        puts(telling * 10 > different ? "some of the key is left" : "the key is gone");
    }
    return 0;
}
