void decode(int row, int *pixels);

long brightness(int rows) {
    long sum = 0;
    for (int row = 0; row < rows; row++) {
        int pixels[{{width}}], first;
        decode(row, pixels);
        first = pixels[0];
        sum += first + pixels[{{width}} - 1];
    }
    return sum;
}
