#include "noisy.h"
template <bool, class T = void> struct enable_if {};
template <class T> struct enable_if<true, T> {
    using type = T;
};
template <class T> typename enable_if<(sizeof(T) > 4), const char *>::type size(T) {
    return "wide";
}
template <class T> typename enable_if<sizeof(T) <= 4, const char *>::type size(T) {
    return "narrow";
}
template <class T> auto id(const T &t, int) -> decltype(t.get()) { return t.get(); }
template <class T> int id(const T &, long) { return -1; }
template <int N> int depth() {
    if constexpr (N == 0) return 0;
    else return 1 + depth<N / 2>();
}
int main() {
    printf("%s %s %d %d %d\n", size(1), size(1.0), id(Noisy(3), 0), id(3, 0), depth<100>());
}
