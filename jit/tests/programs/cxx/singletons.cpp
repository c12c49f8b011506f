#include "noisy.h"
struct L {
    static L &get() {
        static L one;
        return one;
    }
    int n = 0;
    L(const L &) = delete;

private:
    L() { puts("made"); }
    ~L() { puts("gone"); }
};
template <class T> int &count() {
    static int c = 10;
    return c;
}
template <class T> struct R {
    static Noisy n;
};
template <class T> Noisy R<T>::n{sizeof(T)};
struct Z {
    int a;
    Z() {}
};
Z z;
const Noisy cn(5);
static Noisy &ref = R<char>::n;
int arr[3] = {cn.id, 2};
int main() {
    L::get().n++;
    count<int>()++;
    printf("%d %d %d %d %d %d\n", L::get().n, count<int>(), count<char>(), z.a, ref.id,
           arr[0] + arr[1]);
}
