// Eight bytes are stored to an array of eight, but they are the same four twice.
int second(const int *a) { return a[1] != 0; }
int f(int n) {
    int a[2];
    a[0] = n;
    a[0] = n + 1;
    return second(a);
}
int main(void) { return f(1); }
