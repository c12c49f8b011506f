#include "noisy.h"
#include <new>
template <class T> class Vec {
    T *data_ = nullptr;
    unsigned size_ = 0, room_ = 0;
    void grow() {
        T *bigger = static_cast<T *>(::operator new(sizeof(T) * (room_ = room_ ? 2 * room_ : 1)));
        for (unsigned i = 0; i < size_; i++) {
            new (bigger + i) T(std::move(data_[i]));
            data_[i].~T();
        }
        ::operator delete(data_);
        data_ = bigger;
    }

public:
    Vec() {}
    Vec(Vec &&o)
        : data_(std::exchange(o.data_, nullptr)), size_(std::exchange(o.size_, 0)), room_(o.room_) {
    }
    ~Vec() {
        for (T &x : *this) x.~T();
        ::operator delete(data_);
    }
    void push(T v) {
        if (size_ == room_) grow();
        new (&data_[size_++]) T(std::move(v));
    }
    T *begin() { return data_; }
    T *end() { return data_ + size_; }
};
int main() {
    Vec<Noisy> v;
    for (int i = 1; i < 4; i++) v.push(i);
    Vec<Vec<int>> w;
    w.push({});
    w.push({});
    w.begin()->push(4);
    puts("");
    for (auto &r : w)
        for (int x : r) printf("%d\n", x);
}
