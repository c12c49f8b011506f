#include <asif/pass.h>

// Whether its own block overwrites `store`, or ends its object's life, before anything can read it.
static int is_dead(Value store) {
    for (Value i = next_of(store); i; i = next_of(i)) {
        if (may_read(i, store))
            return 0;
        if (op_of(i) == STORE && covers(i, store))
            return 1;
        if (op_of(i) == LIFETIME_END && operand(i, 0) == base_of(address_of(store)))
            return 1;
        if (op_of(i) == RETURN && op_of(base_of(address_of(store))) == ALLOCA)
            return 1;
    }
    return 0;
}

void run(void) {
    EACH_INSTRUCTION(i)
        if (op_of(i) == STORE && is_plain(i) && is_dead(i))
            erase(i);
}
