#include <stdlib.h>

int shared;
static int hidden;
static int lent;

int *lend(void) { return &lent; }
int peek(void) { return hidden; }

int use_shared(int *p) {
    shared = {{mark}};
    *p = 0;
    return shared;
}

int use_hidden(int *p) {
    hidden = {{mark}};
    *p = 0;
    return hidden;
}

int use_lent(int *p) {
    lent = {{mark}};
    *p = 0;
    return lent;
}

int *use_fresh(int *p) {
    int *block = malloc(sizeof *block);
    *block = {{mark}};
    *p = 0;
    *block += 1;
    return block;
}
