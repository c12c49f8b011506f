struct wallet {
    long balance, owner, pin;
    char history[296];
};

void close_wallet(struct wallet *w);
