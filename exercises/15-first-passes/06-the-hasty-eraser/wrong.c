#include <asif/pass.h>

static int is_dead(Value store) {
    for (Value i = next_of(store); i && !may_read(i, store); i = next_of(i))
        if (op_of(i) == STORE && address_of(i) == address_of(store))
            return 1;
    return 0;
}

void run(void) {
    EACH_INSTRUCTION(i)
        if (op_of(i) == STORE && is_plain(i) && is_dead(i))
            erase(i);
}
