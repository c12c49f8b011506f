static int square(int x) { return x * x; }

int tiles(void) {
    int storey = square(10);
    int porch = square(5);
    return {{floors}} * storey + porch;
}
