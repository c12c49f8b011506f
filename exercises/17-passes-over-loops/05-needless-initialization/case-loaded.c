// Every byte is written, but a load looks first.
int f(int i) {
    int a[2];
    a[0] = 1;
    int seen = a[i];
    a[1] = 2;
    return (seen != 0) + a[i];
}
int main(void) { return f(1); }
