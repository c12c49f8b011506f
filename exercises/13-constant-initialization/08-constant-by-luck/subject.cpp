int kilobytes(int n) { return n * 1024; }
constexpr int pages(int n) { return n <= 8 ? n * 4096 : kilobytes(4 * n); }

struct Limit {
    int bytes;
    constexpr Limit(int count) : bytes(pages(count)) {}
};

int spare = 2;

Limit header(1);
Limit upload(16);
Limit reserve(spare);
