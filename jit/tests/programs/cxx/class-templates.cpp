#include "noisy.h"
template <class T, int N = 2> class Stack {
    T items[N];
    int size_ = 0;

public:
    using value_type = T;
    static constexpr int capacity = N;
    static int pushes;
    Stack();
    void push(const T &v);
    T pop() { return items[--size_]; }
    template <class U> U top_as() const;
    void never_used() { T::missing(); }
};
template <class T, int N> int Stack<T, N>::pushes = N * 100;
template <class T, int N> Stack<T, N>::Stack() { printf("stack%d ", N); }
template <class E, int M> void Stack<E, M>::push(const E &v) {
    pushes++;
    items[size_++] = v;
}
template <class T, int N> template <class U> U Stack<T, N>::top_as() const {
    return U(items[size_ - 1]);
}
template <class S> typename S::value_type drain(S &s) { return s.template top_as<int>() + s.pop(); }
int main() {
    Stack<double, 3> a;
    Stack<Stack<int>> b;
    a.push(2.5);
    b.push({});
    printf("%d ", a.top_as<int>());
    printf("%g %d %d %d\n", drain(a), Stack<double, 1 + 2>::pushes, b.pushes,
           decltype(b)::capacity);
}
