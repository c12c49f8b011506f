void count_copy();

struct Report {
    long title, sum;

    Report(long first) : title(first), sum(0) {}
    Report(const Report &other) : title(other.title), sum(other.sum) { count_copy(); }
    void add(long amount);
};

Report direct(long amount);
Report named(long amount);
Report either(long amount);
Report amended(Report report);
