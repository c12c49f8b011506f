#include "noisy.h"
inline int ticket() {
    static Noisy once(5);
    return once.id++;
}
inline Noisy everywhere(6);
template <class T> struct Tally {
    static inline int count = 0;
};
template <class T> int id_of(T t) { return t.id(); }
template <class T> struct Exported {
    int size();
};
struct Shared {
    int n;
    Shared(int);
    ~Shared();
    int twice() const;
};
int twice(int);
int twice(double);
void elsewhere();
int (*address())();
