#include <asif/pass.h>

void run(void) {
    EACH_INSTRUCTION(i)
        if (op_of(i) == ADD && operand(i, 0) == constant(I32, 0))
            replace(i, operand(i, 1));
}
