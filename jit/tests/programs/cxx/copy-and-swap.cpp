#include "noisy.h"
class Mat {
    int r, c;
    double *d;

public:
    Mat(int r, int c) : r(r), c(c), d(new double[r * c]()) {}
    Mat(const Mat &o) : r(o.r), c(o.c), d(new double[r * c]) {
        for (int i = 0; i < r * c; i++) d[i] = o.d[i];
    }
    Mat &operator=(Mat o) {
        swap(*this, o);
        return *this;
    }
    friend void swap(Mat &a, Mat &b) noexcept {
        using std::swap;
        swap(a.r, b.r);
        swap(a.c, b.c);
        swap(a.d, b.d);
    }
    ~Mat() { delete[] d; }
    class Row {
        double *p;
        friend class Mat;
        Row(double *p) : p(p) {}

    public:
        double &operator[](int j) { return p[j]; }
    };
    Row operator[](int i) { return d + i * c; }
    [[nodiscard]] int rows() const noexcept { return r; }
};
int main() {
    Mat a(2, 2), b(1, 1);
    a[1][1] = 4;
    b = a;
    b[1][1] += 1;
    Mat *p = &b;
    printf("%g %g %d\n", a[1][1], (*p)[1][1], p->rows());
}
