#include <asif/pass.h>

void run(void) {
    EACH_INSTRUCTION(i) {
        dump(i); // Look first. Then erase what nothing needs.
    }
}
