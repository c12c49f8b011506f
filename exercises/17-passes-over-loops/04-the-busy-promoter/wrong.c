#include <asif/pass.h>

static int is_twin(Value i, Value store) {
    return (op_of(i) == LOAD || op_of(i) == STORE) && is_plain(i) && alias(i, store) == MUST_ALIAS;
}

static int can_promote(Value store, Block loop) {
    if (!is_plain(store) || is_in_loop(address_of(store), loop) || !is_safe_to_load(store))
        return 0;
    EACH_IN_LOOP(i, loop)
        if (!is_twin(i, store) && (may_read(i, store) || may_write(i, store)))
            return 0;
    return 1;
}

static void promote(Value store, Block loop) {
    Value home = address_of(store), slot = insert_alloca(size_of(store));
    Type type = type_of(stored_value(store));
    Value start = last_in(preheader_of(loop));
    insert_store(slot, insert_load(type, home, start), start);
    EACH_EXIT(exit, loop) {
        Value top = first_in(exit);
        while (op_of(top) == PHI)
            top = next_of(top);
        insert_store(home, insert_load(type, slot, top), top);
    }
    EACH_IN_LOOP(i, loop)
        if (i != store && is_twin(i, store))
            set_operand(i, 0, slot);
    set_operand(store, 0, slot);
    set_note(slot, 1);
}

void run(void) {
    EACH_LOOP(loop)
        EACH_IN_LOOP(i, loop)
            if (op_of(i) == STORE && !note_of(address_of(i)) && can_promote(i, loop))
                promote(i, loop);
}
