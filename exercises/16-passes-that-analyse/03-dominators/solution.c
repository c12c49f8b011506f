#include <asif/pass.h>

// The nearest block that dominates both. A block's note is its immediate dominator.
static Block meet(Block a, Block b) {
    while (a != b)
        if (a > b)
            a = note_of(a);
        else
            b = note_of(b);
    return a;
}

static void find_dominators(void) {
    set_note(ENTRY, ENTRY);
    for (int changed = 1; changed;) {
        changed = 0;
        for (Block block = ENTRY + 1; block <= block_count(); block++) {
            Block idom = NONE;
            EACH_PREDECESSOR(from, block)
                if (note_of(from))
                    idom = idom ? meet(idom, from) : from;
            changed |= idom != note_of(block);
            set_note(block, idom);
        }
    }
}

// Whether every path from the entry to `below` goes through `above`.
static int is_dominator(Block above, Block below) {
    return meet(above, below) == above;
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
