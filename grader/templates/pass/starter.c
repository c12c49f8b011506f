#include <asif/pass.h>

void run(void) {
    EACH_INSTRUCTION(i)
        dump(i);
}
