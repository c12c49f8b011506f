void lift(int *restrict samples, const int *offset, int n);
void lift_plain(int *samples, const int *offset, int n);

int main(void) {
    static int samples[103];
    int offset = 3;
    lift(samples, &offset, 103);
    lift_plain(samples, &offset, 103);
    return 0;
}
