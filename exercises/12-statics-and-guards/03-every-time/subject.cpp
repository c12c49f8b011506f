int read_setting();

struct Limit {
    int value;
    Limit() : value(read_setting()) {}
};

bool is_allowed(int size) {
    static Limit limit;
    return size <= limit.value;
}
