#include <asif/pass.h>

void run(void) {
    for (int changed = 1; changed;) {
        changed = 0;
        EACH_INSTRUCTION(i)
            if (use_count(i) == 0 && !has_side_effect(i)) {
                erase(i);
                changed = 1;
            }
    }
}
