#include "noisy.h"
template <class T> struct Node {
    T value;
    Node *next;
    Node(const T &v, Node<T> *n) : value(v), next(n) {}
};
template <class T> class List {
    Node<T> *head = nullptr;

public:
    class iterator {
        Node<T> *p;

    public:
        explicit iterator(Node<T> *p) : p(p) {}
        T &operator*() const { return p->value; }
        iterator &operator++();
        friend bool operator==(const iterator &a, const iterator &b) { return a.p == b.p; }
    };
    List() = default;
    List(const List &o);
    ~List();
    iterator begin() const;
    iterator end() const { return iterator(nullptr); }
    void push(T v) { head = new Node<T>(v, head); }
};
template <class T> typename List<T>::iterator &List<T>::iterator::operator++() {
    p = p->next;
    return *this;
}
template <class T> typename List<T>::iterator List<T>::begin() const { return iterator(head); }
template <class T> List<T>::List(const List<T> &o) {
    for (auto &x : o) push(x);
}
template <class T> List<T>::~List() {
    while (head) {
        auto *n = head->next;
        delete head;
        head = n;
    }
}
int main() {
    List<int> a;
    a.push(1);
    a.push(2);
    List<int> b = a;
    for (List<int>::iterator i = b.begin(); i != b.end(); ++i) printf("%d ", *i);
}
