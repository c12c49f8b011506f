// A failed substitution passes a template by, whatever its message happens to say.
#include <stdio.h>

struct quasifield { int order; };
struct counted { using size = int; };

template <class T> const char *kind(T, typename T::size) { return "sized"; }
template <class T> const char *kind(T, long) { return "unsized"; }

int main() { printf("%s %s\n", kind(counted{}, 1), kind(quasifield{}, 1)); }
