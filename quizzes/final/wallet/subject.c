#include <stdlib.h>
#include <string.h>
#include "wallet.h"

void close_wallet(struct wallet *w) {
    memset(w, 0, sizeof *w);
    free(w);
}
