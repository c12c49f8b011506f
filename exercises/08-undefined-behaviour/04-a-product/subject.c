int area(int width, int height) {
    if (width <= 0 || height <= 0)
        return -1;
    int pixels = width * height;
    if (pixels / height != width)
        return -1;
    return pixels;
}
