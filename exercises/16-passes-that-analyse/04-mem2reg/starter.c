#include <asif/pass.h>

// The one type that `slot` is loaded and stored as, or VOID if it must stay in memory.
static Type type_in(Value slot) {
    return VOID;
}

// Fills in phis[block] for each block that needs one.
static void place_phis(Value slot, Type type, Value *phis) {
}

// `current` is what the variable holds on entry to `block`.
static void rename_in(Block block, Value slot, Value *phis, Value current) {
}

void run(void) {
    EACH_IN_BLOCK(slot, ENTRY) {
        Type type = op_of(slot) == ALLOCA ? type_in(slot) : VOID;
        if (type == VOID)
            continue;
        Value *phis = calloc(block_count() + 1, sizeof *phis);
        place_phis(slot, type, phis);
        rename_in(ENTRY, slot, phis, undefined(type));
        EACH_USER(marker, slot)
            erase(marker);
        erase(slot);
        free(phis);
    }
}
