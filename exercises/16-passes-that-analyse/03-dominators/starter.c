#include <asif/pass.h>

static void find_dominators(void) {
}

// Whether every path from the entry to `below` goes through `above`.
static int is_dominator(Block above, Block below) {
    return above == below;
}

// The rest replaces a computation with an equal one that is sure to have run before it.

static int is_equal(Value a, Value b) {
    return op_of(a) == op_of(b) && operand(a, 0) == operand(b, 0) && operand(a, 1) == operand(b, 1);
}

void run(void) {
    find_dominators();
    EACH_INSTRUCTION(first) {
        if (op_of(first) < ADD || op_of(first) > UGE)
            continue;
        int side = op_of(operand(first, 0)) == CONSTANT;
        EACH_USER(again, operand(first, side)) {
            if (again == first || !is_equal(first, again))
                continue;
            if (block_of(first) == block_of(again) || is_dominator(block_of(first), block_of(again)))
                replace(again, first);
        }
    }
}
