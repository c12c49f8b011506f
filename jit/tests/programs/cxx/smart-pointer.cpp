#include "noisy.h"
template <class T> class Owner {
    T *p_ = nullptr;

public:
    Owner() = default;
    explicit Owner(T *p) : p_(p) {}
    Owner(const Owner &) = delete;
    Owner &operator=(const Owner &) = delete;
    Owner(Owner &&o) noexcept : p_(std::exchange(o.p_, nullptr)) {}
    Owner &operator=(Owner &&o) noexcept {
        if (this != &o) {
            delete p_;
            p_ = o.p_;
            o.p_ = nullptr;
        }
        return *this;
    }
    ~Owner() { delete p_; }
    T &operator*() const { return *p_; }
    T *operator->() const { return p_; }
    explicit operator bool() const { return p_; }
};
struct Node {
    Noisy n;
    Owner<Node> next;
};
Owner<Node> push(Owner<Node> rest, int n) {
    Owner<Node> head(new Node{n, std::move(rest)});
    return head;
}
int main() {
    Owner<Node> list;
    for (int i = 1; i < 4; i++) list = push(std::move(list), i);
    if (list && !!list->next) printf("%d %d\n", list->n.id, (*list).next->n.id);
}
