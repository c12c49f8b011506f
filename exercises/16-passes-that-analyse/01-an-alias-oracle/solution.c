#include <asif/pass.h>

struct place { Value base; long offset; int is_exact; };

static struct place place_of(Value access) {
    struct place place = {address_of(access), 0, 1};
    for (; op_of(place.base) == PTRADD; place.base = operand(place.base, 0)) {
        Value step = operand(place.base, 1);
        if (op_of(step) == CONSTANT)
            place.offset += signed_value(step);
        else
            place.is_exact = 0;
    }
    return place;
}

static int is_object(Value base) {
    return op_of(base) == GLOBAL || op_of(base) == ALLOCA;
}

// Whether two loads or stores surely begin at the same byte.
static int is_same(Value a, Value b) {
    struct place x = place_of(a), y = place_of(b);
    return address_of(a) == address_of(b) || (x.base == y.base && x.is_exact && y.is_exact && x.offset == y.offset);
}

// Whether they may have a byte in common.
static int may_overlap(Value a, Value b) {
    struct place x = place_of(a), y = place_of(b);
    if (x.base != y.base)
        return !is_object(x.base) || !is_object(y.base);
    if (!x.is_exact || !y.is_exact)
        return 1;
    return x.offset < y.offset + size_of(b) && y.offset < x.offset + size_of(a);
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
