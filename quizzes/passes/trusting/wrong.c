#include <asif/pass.h>

static int gets_away(Value pointer) {
    EACH_USER(user, pointer) {
        Op op = op_of(user);
        if (op == LOAD || op == PTRADD || op == LIFETIME_START || op == LIFETIME_END)
            continue;
        if (op == STORE && stored_value(user) != pointer)
            continue;
        return 1;
    }
    return 0;
}

static int may_change(Value i, Value load) {
    Value base = base_of(address_of(load));
    if (op_of(i) == CALL && op_of(base) == ALLOCA)
        return gets_away(base);
    return may_write(i, load);
}

static Value known(Value load) {
    for (Value i = previous_of(load); i; i = previous_of(i)) {
        if (op_of(i) == STORE && is_plain(i) && alias(i, load) == MUST_ALIAS
                && type_of(stored_value(i)) == type_of(load))
            return stored_value(i);
        if (may_change(i, load))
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
