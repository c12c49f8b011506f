#include <asif/pass.h>

static int is_invariant(Value i, Block loop) {
    EACH_OPERAND(v, i)
        if (is_in_loop(v, loop))
            return 0;
    if (!reads_memory(i))
        return 1;
    if (op_of(i) != LOAD)
        return 0;
    EACH_IN_LOOP(other, loop)
        if (may_write(other, i))
            return 0;
    return 1;
}

void run(void) {
    EACH_LOOP(loop)
        EACH_IN_LOOP(i, loop)
            if (is_movable(i) && is_invariant(i, loop) && (!may_fault(i) || is_sure_to_run(i, loop)))
                move_before(i, last_in(preheader_of(loop)));
}
