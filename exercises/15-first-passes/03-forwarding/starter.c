#include <asif/pass.h>

// The value that `load` would read, if its own block has it already.
static Value known(Value load) {
    return NONE;
}

void run(void) {
    EACH_INSTRUCTION(i)
        if (op_of(i) == LOAD) {
            Value value = known(i);
            if (value)
                replace(i, value);
        }
}
