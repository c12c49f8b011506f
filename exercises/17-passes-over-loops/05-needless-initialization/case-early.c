// Every byte is written, but a call looks first.
int second(const int *a) { return a[1] != 0; }
int f(void) {
    int a[2];
    a[0] = 1;
    int seen = second(a);
    a[1] = 2;
    return seen + 2 * second(a);
}
int main(void) { return f(); }
