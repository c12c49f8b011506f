#include <asif/pass.h>

// Whether `join` is in the dominance frontier of `block`. A block's note is its immediate dominator.
static int is_in_frontier(Block join, Block block) {
    EACH_PREDECESSOR(from, join)
        for (Block runner = from; runner != note_of(join); runner = note_of(runner))
            if (runner == block)
                return 1;
    return 0;
}

// The rest is mem2reg, with its own dominators.

// The nearest block that dominates both. A block's note is its immediate dominator.
static Block meet(Block a, Block b) {
    while (a != b)
        if (a > b)
            a = note_of(a);
        else
            b = note_of(b);
    return a;
}

static void find_dominators(void) {
    set_note(ENTRY, ENTRY);
    for (int changed = 1; changed;) {
        changed = 0;
        for (Block block = ENTRY + 1; block <= block_count(); block++) {
            Block idom = NONE;
            EACH_PREDECESSOR(from, block)
                if (note_of(from))
                    idom = idom ? meet(idom, from) : from;
            changed |= idom != note_of(block);
            set_note(block, idom);
        }
    }
}

// The one type that `slot` is loaded and stored as, or VOID if it must stay in memory.
static Type type_in(Value slot) {
    Type type = VOID;
    EACH_USER(user, slot) {
        Op op = op_of(user);
        if (op == LIFETIME_START || op == LIFETIME_END)
            continue;
        if ((op != LOAD && op != STORE) || !is_plain(user))
            return VOID;
        Value held = op == STORE ? stored_value(user) : user;
        if (held == slot || (type != VOID && type != type_of(held)))
            return VOID;
        type = type_of(held);
    }
    return type;
}

// A phi is a new definition, so it needs phis in its own frontier.
static void defined_in(Block block, Type type, Value *phis) {
    EACH_BLOCK(join)
        if (!phis[join] && is_in_frontier(join, block)) {
            phis[join] = insert_phi(type, join);
            defined_in(join, type, phis);
        }
}

// Fills in phis[block] for each block that needs one.
static void place_phis(Value slot, Type type, Value *phis) {
    EACH_USER(user, slot)
        if (op_of(user) == STORE)
            defined_in(block_of(user), type, phis);
}

// `current` is what the variable holds on entry to `block`.
static void rename_in(Block block, Value slot, Value *phis, Value current) {
    if (phis[block])
        current = phis[block];
    EACH_IN_BLOCK(i, block) {
        Op op = op_of(i);
        if (op == LOAD && address_of(i) == slot) {
            replace(i, current);
        } else if (op == STORE && address_of(i) == slot) {
            current = stored_value(i);
            erase(i);
        }
    }
    EACH_SUCCESSOR(next, block)
        if (phis[next])
            add_incoming(phis[next], block, current);
    EACH_BLOCK(child)
        if (child != ENTRY && note_of(child) == block)
            rename_in(child, slot, phis, current);
}

void run(void) {
    find_dominators();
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
