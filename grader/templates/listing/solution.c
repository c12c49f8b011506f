int mystery(int x, int y) {
    return x > y ? 5 * x : y - x;
}
