#include <asif/pass.h>

// The static whose value decides `branch`, if nothing else reads it. Otherwise NONE.
static Value flag_of(Value branch) {
    return NONE;
}

// Whether going through `side` to `join` only stores to `flag`.
static int only_sets(Block side, Block join, Value flag) {
    return 0;
}

void run(void) {
    EACH_BLOCK(block) {
        Value branch = last_in(block), flag = op_of(branch) == BRANCH ? flag_of(branch) : NONE;
        for (int n = 0; flag && n < 2; n++)
            if (only_sets(target(branch, n), target(branch, !n), flag)) {
                make_jump(block, target(branch, !n));
                break;
            }
    }
}
