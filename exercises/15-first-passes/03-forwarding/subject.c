struct account { long balance, highest; int deposits; };

long deposit(struct account *account, long amount) {
    account->balance = account->balance + amount;
    account->deposits++;
    account->highest |= account->balance;
    return account->balance + account->balance / 100;
}
