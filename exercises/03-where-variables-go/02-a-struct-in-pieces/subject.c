struct box {
    int wide, tall;
};

int extent(int x, int y) {
    struct box b;
    b.wide = x * {{scale}};
    b.tall = y + {{margin}};
    return b.wide + b.tall;
}
