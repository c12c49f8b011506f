#include <asif/pass.h>

enum { MOST = 200 };
static Value accesses[MOST];
static long offsets[MOST];
static int count;

// Adds every access through `pointer`. It gives 0 if the pointer has some other use.
static int gather(Value pointer) {
    EACH_USER(user, pointer) {
        Op op = op_of(user);
        if (op == LIFETIME_START || op == LIFETIME_END)
            continue;
        if (op == PTRADD && offset_of(user) != UNKNOWN && gather(user))
            continue;
        int is_access = op == LOAD || (op == STORE && stored_value(user) != pointer);
        if (!is_access || !is_plain(user) || count == MOST)
            return 0;
        accesses[count] = user;
        offsets[count++] = offset_of(pointer);
    }
    return 1;
}

static int fit_together(void) {
    for (int a = 0; a < count; a++)
        for (int b = 0; b < count; b++) {
            int is_same = offsets[a] == offsets[b] && size_of(accesses[a]) == size_of(accesses[b]);
            int starts_inside = offsets[a] <= offsets[b] && offsets[b] < offsets[a] + size_of(accesses[a]);
            if (starts_inside && !is_same)
                return 0;
        }
    return 1;
}

void run(void) {
    EACH_IN_BLOCK(object, ENTRY) {
        count = 0;
        if (op_of(object) != ALLOCA || !gather(object) || !fit_together())
            continue;
        for (int a = 0; a < count; a++) {
            int first = 0;
            while (offsets[first] != offsets[a])
                first++;
            Value piece = first == a ? insert_alloca(size_of(accesses[a])) : address_of(accesses[first]);
            set_operand(accesses[a], 0, piece);
        }
    }
}
