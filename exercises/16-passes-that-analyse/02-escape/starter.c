#include <asif/pass.h>

// Whether the address in `pointer` may get anywhere but into this function's own loads and stores.
static int may_escape(Value pointer) {
    return 1;
}

// The rest is the forwarding pass, which asks the functions above.

static int is_same(Value a, Value b) {
    long offset = offset_of(address_of(a));
    return base_of(address_of(a)) == base_of(address_of(b)) && offset != UNKNOWN && offset == offset_of(address_of(b));
}

// Only a store that names a private local can change it.
static int may_clobber(Value i, Value load) {
    Value object = base_of(address_of(load));
    if (!writes_memory(i) || op_of(object) != ALLOCA || may_escape(object))
        return writes_memory(i);
    if (op_of(i) == LIFETIME_START || op_of(i) == LIFETIME_END)
        return operand(i, 0) == object;
    EACH_OPERAND(v, i)
        if (type_of(v) == PTR && base_of(v) == object)
            return 1;
    return 0;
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
