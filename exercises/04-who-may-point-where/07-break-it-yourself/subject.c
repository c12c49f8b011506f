int pay(int *restrict from, int *restrict to, int amount) {
    *from -= amount;
    *to += amount;
    return *from;
}
