#include <asif/pass.h>

// Whether two loads or stores surely begin at the same byte.
static int is_same(Value a, Value b) {
    return address_of(a) == address_of(b);
}

// Whether they may have a byte in common.
static int may_overlap(Value a, Value b) {
    return 1;
}

// The rest is the forwarding pass, which asks the functions above.

static int may_clobber(Value i, Value load) {
    if (op_of(i) == STORE && is_plain(i))
        return may_overlap(i, load);
    return writes_memory(i);
}

// The value that `load` would read, if its own block has it already.
static Value known(Value load) {
    for (Value i = previous_of(load); i; i = previous_of(i)) {
        if ((op_of(i) == LOAD || op_of(i) == STORE) && is_plain(i) && is_same(i, load)) {
            Value held = op_of(i) == STORE ? stored_value(i) : i;
            if (type_of(held) == type_of(load))
                return held;
        }
        if (may_clobber(i, load))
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
