int mystery(int x, int y) {
    return 0;
}
