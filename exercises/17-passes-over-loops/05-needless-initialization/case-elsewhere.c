// Eight bytes are stored, but to another object.
int first(const int *a) { return a[0] == 1; }
int other[2];
int f(int *p) {
    int a[2];
    p[0] = 1;
    p[1] = 2;
    int b[2];
    other[0] = 3;
    other[1] = 4;
    return first(a) + first(b) + (a[1] != 0) + 2 * (b[1] != 0);
}
int main(void) { return f(other); }
