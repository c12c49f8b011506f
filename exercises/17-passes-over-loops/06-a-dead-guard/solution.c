#include <asif/pass.h>

// The static whose value decides `branch`, if nothing else reads it. Otherwise NONE.
static Value flag_of(Value branch) {
    Value test = operand(branch, 0);
    if ((op_of(test) != EQ && op_of(test) != NE) || use_count(test) != 1)
        return NONE;
    Value load = operand(test, 0);
    if (op_of(load) != LOAD || !is_plain(load) || use_count(load) != 1)
        return NONE;
    Value flag = address_of(load);
    if (!is_only_here(flag))
        return NONE;
    EACH_USER(user, flag)
        if (user != load && (op_of(user) != STORE || !is_plain(user) || stored_value(user) == flag))
            return NONE;
    return flag;
}

// Whether going through `side` to `join` only stores to `flag`.
static int only_sets(Block side, Block join, Value flag) {
    Value end = last_in(side);
    if (op_of(end) != JUMP || target(end, 0) != join || op_of(first_in(join)) == PHI)
        return 0;
    EACH_IN_BLOCK(i, side)
        if (i != end && (op_of(i) != STORE || address_of(i) != flag))
            return 0;
    return 1;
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
