#include <asif/pass.h>

// The value that `load` would read, if its own block has it already.
static Value known(Value load) {
    for (Value i = previous_of(load); i; i = previous_of(i)) {
        if ((op_of(i) == LOAD || op_of(i) == STORE) && is_plain(i) && alias(i, load) == MUST_ALIAS) {
            Value held = op_of(i) == STORE ? stored_value(i) : i;
            if (type_of(held) == type_of(load))
                return held;
        }
        if (may_write(i, load))
            return NONE;
    }
    return NONE;
}

void run(void) {
    EACH_INSTRUCTION(i)
        if (op_of(i) == LOAD && is_plain(i)) {
            Value value = known(i);
            if (value)
                replace(i, value);
        }
}
