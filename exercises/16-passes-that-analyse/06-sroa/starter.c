#include <asif/pass.h>

enum { MOST = 200 };
static Value accesses[MOST];
static int count;

// Adds every access through `pointer`. It gives 0 if the pointer has some other use.
static int gather(Value pointer) {
    return 0;
}

void run(void) {
    EACH_IN_BLOCK(object, ENTRY) {
        count = 0;
        if (op_of(object) != ALLOCA || !gather(object))
            continue;
        // Check that the accesses fit together, and give each piece a slot.
    }
}
