// Puts a phi at every join, and then takes away those that merge only one value. It needs no dominators.
#include <asif/pass.h>

static Type promotable(Value slot) {
    Type type = VOID;
    EACH_USER(user, slot) {
        if (op_of(user) == LIFETIME_START || op_of(user) == LIFETIME_END)
            continue;
        Value held = op_of(user) == STORE ? stored_value(user) : op_of(user) == LOAD ? user : slot;
        if (held == slot || !is_plain(user) || (type && type != type_of(held)))
            return VOID;
        type = type_of(held);
    }
    return type;
}

static void promote(Value slot, Type type) {
    Value phi[block_count() + 1], last[block_count() + 1];
    EACH_BLOCK(block) {
        Value now = phi[block] = block == ENTRY ? undefined(type) : insert_phi(type, block);
        EACH_IN_BLOCK(i, block)
            if (op_of(i) == LOAD && address_of(i) == slot)
                replace(i, now);
            else if (op_of(i) == STORE && address_of(i) == slot)
                now = stored_value(i);
        last[block] = now;
    }
    EACH_BLOCK(block)
        EACH_PREDECESSOR(from, block)
            add_incoming(phi[block], from, last[from]);
    EACH_USER(user, slot)
        erase(user);
    erase(slot);
}

static int drop_if_trivial(Value phi) {
    Value only = NONE;
    EACH_OPERAND(v, phi) {
        if (v != phi && only && v != only)
            return 0;
        if (v != phi)
            only = v;
    }
    replace(phi, only ? only : undefined(type_of(phi)));
    return 1;
}

void run(void) {
    EACH_IN_BLOCK(slot, ENTRY)
        if (op_of(slot) == ALLOCA && promotable(slot))
            promote(slot, promotable(slot));
    for (int again = 1; again;) {
        again = 0;
        EACH_INSTRUCTION(i)
            again |= op_of(i) == PHI && drop_if_trivial(i);
    }
}
