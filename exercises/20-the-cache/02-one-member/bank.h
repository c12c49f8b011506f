struct account {
    long balance, limit, opened, owner;
};

struct ledger {
    long balance[{{n}}], limit[{{n}}], opened[{{n}}], owner[{{n}}];
};
