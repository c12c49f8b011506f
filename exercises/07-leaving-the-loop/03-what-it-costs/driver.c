void normalize(int *readings, const int *baseline, int n);

int main(void) {
    int readings[5] = {12, 15, 11, 20, 18}, floor = 10;
    normalize(readings, &floor, 5);
    return 0;
}
