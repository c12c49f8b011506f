#include <asif/pass.h>

void run(void) {
    EACH_INSTRUCTION(i)
        if (op_of(i) == SUB && operand(i, 0) == operand(i, 1))
            replace(i, constant(type_of(i), 0));
}
