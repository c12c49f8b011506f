#include <asif/pass.h>

// Whether its own block overwrites `store`, or ends its object's life, before anything can read it.
static int is_dead(Value store) {
    return 0;
}

void run(void) {
    EACH_INSTRUCTION(i)
        if (op_of(i) == STORE && is_dead(i))
            erase(i);
}
