#include "noisy.h"
template <int R, int C> struct Matrix {
    int m[R][C];
    constexpr int &operator()(int r, int c) { return m[r][c]; }
    constexpr int operator()(int r, int c) const { return m[r][c]; }
};
template <int A, int B, int C>
constexpr Matrix<A, C> operator*(const Matrix<A, B> &x, const Matrix<B, C> &y) {
    Matrix<A, C> z{};
    for (int i = 0; i < A; i++)
        for (int j = 0; j < C; j++)
            for (int k = 0; k < B; k++) z(i, j) += x(i, k) * y(k, j);
    return z;
}
constexpr Matrix<2, 2> step{1, 1, 1, 0};
static_assert((step * step * step * step)(0, 0) == 5);
int main() {
    Matrix<1, 2> row{{{1, 0}}};
    for (int i = 0; i < 20; i++) row = row * step;
    printf("%d\n", row(0, 0));
}
