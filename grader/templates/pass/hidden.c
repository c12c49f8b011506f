long secret(long a, long b) {
    long product = a * b + a / 3;
    return product - product;
}

int main(void) {
    long total = 0;
    for (int i = 0; i < 8; i++)
        total += secret(i, 7);
    return total;
}
