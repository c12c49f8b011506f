struct Dice {
    unsigned state;
    constexpr Dice(unsigned seed) : state(seed * 2 + 1) {}
    int next() { return (state = state * 69069 + 1) / 65536 % 6 + 1; }
};

int roll() {
    static constinit Dice dice(1234);
    return dice.next();
}
