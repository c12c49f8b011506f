int area(int width, int height) {
    int pixels;
    if (width <= 0 || height <= 0 || __builtin_mul_overflow(width, height, &pixels))
        return -1;
    return pixels;
}
