#include <stdlib.h>
#include <string.h>
#include "token.h"

int redeem(struct token *t) {
    int value = t->is_valid ? t->value : -1;
    memset(t, 0, sizeof *t);
    free(t);
    return value;
}
