struct Plain {
    unsigned char red, green, blue;
    Plain(int grey) : red(grey), green(grey), blue(grey + 1) {}
};

struct Marked {
    unsigned char red, green, blue;
    constexpr Marked(int grey) : red(grey), green(grey), blue(grey + 1) {}
};

int plain() {
    static Plain colour({{grey}});
    return colour.blue++;
}

int marked() {
    static Marked colour({{grey}});
    return colour.blue++;
}
