#define N 64

void add(int a[N][N], int b[N][N]) {
    for (int j = 0; j < N; j++)
        for (int i = 0; i < N; i++)
            a[i][j] += b[i][j];
}

void triple(int a[N][N]) {
    for (int j = 0; j < N; j++)
        for (int i = 0; i < N; i++)
            a[i][j] *= 3;
}

double total(double a[N][N]) {
    double sum = 0;
    for (int j = 0; j < N; j++)
        for (int i = 0; i < N; i++)
            sum += a[i][j];
    return sum;
}
