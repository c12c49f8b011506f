void decode(int row, int *pixels);

long brightness(int rows) {
    long sum = 0;
    int pixels[{{width}}];
    for (int row = 0; row < rows; row++) {
        decode(row, pixels);
        sum += pixels[0] + pixels[{{width}} - 1];
    }
    return sum;
}
