#include <asif/pass.h>

// Whether `i` gives the same result on every lap.
static int is_invariant(Value i, Block loop) {
    return 0;
}

// Whether it is harmless to run it before the loop.
static int can_run_early(Value i, Block loop) {
    return 1;
}

void run(void) {
    EACH_LOOP(loop)
        EACH_IN_LOOP(i, loop)
            if (is_movable(i) && is_invariant(i, loop) && can_run_early(i, loop))
                move_before(i, last_in(preheader_of(loop)));
}
