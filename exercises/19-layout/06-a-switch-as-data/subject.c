int mystery(int key) {
    return 0;
}
