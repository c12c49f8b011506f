#define N 64

void add(int a[N][N], int b[N][N]), triple(int a[N][N]);
double total(double a[N][N]);

_Alignas(64) int a[N][N], b[N][N], c[N][N];
_Alignas(64) double d[N][N];

int main(void) {
    add(a, b);
    triple(c);
    return total(d) != 0;
}
