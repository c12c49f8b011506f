#include <asif/pass.h>

// Whether every byte that `init` writes is written again before it can be read.
static int is_needless(Value init) {
    Value object = base_of(address_of(init));
    long start = offset_of(address_of(init)), size = size_of(init), left = size;
    if (!is_plain(init) || start == UNKNOWN || size == UNKNOWN || size > 4096)
        return 0;
    char written[4096] = {0};
    for (Value i = next_of(init); i && left > 0 && !may_read(i, init); i = next_of(i)) {
        if ((op_of(i) != STORE && op_of(i) != FILL) || base_of(address_of(i)) != object)
            continue;
        long offset = offset_of(address_of(i));
        if (offset == UNKNOWN || size_of(i) == UNKNOWN)
            continue;
        for (long byte = offset - start; byte < offset - start + size_of(i); byte++)
            if (byte >= 0 && byte < size && !written[byte]) {
                written[byte] = 1;
                left--;
            }
    }
    return left == 0;
}

void run(void) {
    EACH_INSTRUCTION(i)
        if (is_auto_init(i) && (op_of(i) == FILL || op_of(i) == STORE) && is_needless(i))
            erase(i);
}
