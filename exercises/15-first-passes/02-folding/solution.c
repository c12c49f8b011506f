#include <asif/pass.h>

static int is(Value v, long number) {
    return op_of(v) == CONSTANT && signed_value(v) == number;
}

// What `i` comes to, or NONE.
static Value folded(Value i) {
    Op op = op_of(i);
    if (op < ADD || op > UGE)
        return NONE;
    Value left = operand(i, 0), right = operand(i, 1);
    if ((op == ADD && is(right, 0)) || (op == MUL && is(right, 1)))
        return left;
    if ((op == ADD && is(left, 0)) || (op == MUL && is(left, 1)))
        return right;
    if (op_of(left) != CONSTANT || op_of(right) != CONSTANT)
        return NONE;

    Type type = type_of(i);
    unsigned long a = unsigned_value(left), b = unsigned_value(right);
    long x = signed_value(left), y = signed_value(right);
    if (op >= SDIV && op <= UREM && (y == 0 || y == -1))
        return NONE;
    if (op >= SHL && op <= ASHR && b >= bits_of(type))
        return NONE;
    switch (op) {
    case ADD: return constant(type, a + b);
    case SUB: return constant(type, a - b);
    case MUL: return constant(type, a * b);
    case SDIV: return constant(type, x / y);
    case UDIV: return constant(type, a / b);
    case SREM: return constant(type, x % y);
    case UREM: return constant(type, a % b);
    case AND: return constant(type, a & b);
    case OR: return constant(type, a | b);
    case XOR: return constant(type, a ^ b);
    case SHL: return constant(type, a << b);
    case LSHR: return constant(type, a >> b);
    case ASHR: return constant(type, x >> b);
    case EQ: return constant(type, a == b);
    case NE: return constant(type, a != b);
    case SLT: return constant(type, x < y);
    case SLE: return constant(type, x <= y);
    case SGT: return constant(type, x > y);
    case SGE: return constant(type, x >= y);
    case ULT: return constant(type, a < b);
    case ULE: return constant(type, a <= b);
    case UGT: return constant(type, a > b);
    default: return constant(type, a >= b);
    }
}

void run(void) {
    EACH_INSTRUCTION(i) {
        Value result = folded(i);
        if (result)
            replace(i, result);
    }
}
