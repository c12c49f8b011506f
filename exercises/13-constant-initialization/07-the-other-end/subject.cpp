void report(int total);

struct Tally {
    int total;
    constexpr Tally(int start) : total(start) {}
    ~Tally() { report(total); }
};

void add(int amount) {
    constinit static Tally tally({{start}});
    tally.total += amount;
}
