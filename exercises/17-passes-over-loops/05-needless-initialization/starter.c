#include <asif/pass.h>

// Whether every byte that `init` writes is written again before it can be read.
static int is_needless(Value init) {
    return 0;
}

void run(void) {
    EACH_INSTRUCTION(i)
        if (is_auto_init(i) && (op_of(i) == FILL || op_of(i) == STORE) && is_needless(i))
            erase(i);
}
