// Starts from each instruction and lifts it as far out as it will go. It works out for itself what is sure to run.
#include <asif/pass.h>

static int always_runs(Value i, Block loop) {
    EACH_IN_LOOP(other, loop) {
        if (op_of(other) == CALL)
            return 0;
        if (other == last_in(block_of(other)))
            EACH_SUCCESSOR(next, block_of(other))
                if ((!is_in_loop(next, loop) || next == loop) && !dominates(block_of(i), block_of(other)))
                    return 0;
    }
    return 1;
}

static int can_leave(Value i, Block loop) {
    EACH_OPERAND(v, i)
        if (is_in_loop(v, loop))
            return 0;
    if (op_of(i) == LOAD)
        EACH_IN_LOOP(other, loop)
            if (writes_memory(other) && may_write(other, i))
                return 0;
    return !may_fault(i) || always_runs(i, loop) || (op_of(i) == LOAD && is_safe_to_load(i));
}

void run(void) {
    EACH_INSTRUCTION(i)
        if (is_movable(i) && op_of(i) != CALL)
            EACH_LOOP(loop)
                if (is_in_loop(i, loop) && can_leave(i, loop))
                    move_before(i, last_in(preheader_of(loop)));
}
