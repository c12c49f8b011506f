#include <asif/pass.h>

// What `i` comes to, or NONE.
static Value folded(Value i) {
    if (op_of(i) < ADD || op_of(i) > UGE)
        return NONE;
    Value left = operand(i, 0), right = operand(i, 1);
    if (op_of(left) != CONSTANT || op_of(right) != CONSTANT)
        return NONE;
    unsigned long a = unsigned_value(left), b = unsigned_value(right);
    switch (op_of(i)) {
    case ADD: return constant(type_of(i), a + b);
    default: return NONE;
    }
}

void run(void) {
    EACH_INSTRUCTION(i) {
        Value result = folded(i);
        if (result)
            replace(i, result);
    }
}
