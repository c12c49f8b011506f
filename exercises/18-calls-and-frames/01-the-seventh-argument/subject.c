int ends(int a, int b, int c, int d, int e, int f, int g, int h) {
    return h - a;
}

long six(long a, long b, long c, long d, long e, long f) {
    return a + b + c + d + e + f;
}

int nine(char a, char b, char c, char d, char e, char f, int g, int h, int i) {
    return a + b + c + d + e + f + g + h + i;
}

double mixed(double x, double y, long a, long b, long c, long d, long e, long f, long g) {
    return x * y + (a + b + c + d + e + f + g);
}
