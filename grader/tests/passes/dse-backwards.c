// Walks each block backwards, with the stores and the deaths that lie ahead.
#include <asif/pass.h>

void run(void) {
    EACH_BLOCK(block) {
        Value ahead[500];
        int count = 0;
        for (Value i = last_in(block), before; i; i = before) {
            before = previous_of(i);
            int is_dead = 0;
            for (int k = count - 1; op_of(i) == STORE && is_plain(i) && k >= 0 && !is_dead && !may_read(ahead[k], i); k--) {
                Value object = base_of(address_of(i));
                Op op = op_of(ahead[k]);
                is_dead = op == STORE ? covers(ahead[k], i)
                        : op == LIFETIME_END ? operand(ahead[k], 0) == object
                        : op == RETURN && op_of(object) == ALLOCA;
            }
            if (is_dead)
                erase(i);
            else if (count == 500)
                break;
            else if (has_side_effect(i) || reads_memory(i))
                ahead[count++] = i;
        }
    }
}
