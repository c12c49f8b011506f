#include <asif/pass.h>

// Whether what `store` writes may live elsewhere while the loop runs.
static int can_promote(Value store, Block loop) {
    return 0;
}

static void promote(Value store, Block loop) {
}

void run(void) {
    EACH_LOOP(loop)
        EACH_IN_LOOP(i, loop)
            if (op_of(i) == STORE && can_promote(i, loop))
                promote(i, loop);
}
