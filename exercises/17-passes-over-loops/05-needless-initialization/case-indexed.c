// Nobody knows which element is written.
int look(const int *a) { return (a[0] != 0) + (a[2] != 0); }
int f(int i) {
    int a[3];
    a[i] = 1;
    a[i] = 2;
    a[i] = 3;
    return look(a);
}
int main(void) { return f(1); }
