struct account {
    int balance, fee;
};

void audit(void);
