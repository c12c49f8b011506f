#include "noisy.h"
class List {
public:
    List() : head(nullptr), count{0} {}
    ~List() {
        while (Node *n = head) {
            head = n->next;
            delete n;
        }
    }
    List &push(int v) {
        Node *n = new Node{v, head};
        head = n;
        ++count;
        return *this;
    }
    int sum() const;

private:
    struct Node;
    Node *find(int v) const;
    struct Node {
        int v;
        Node *next;
    };
    Node *head;
    int count;
};
List::Node *List::find(int v) const {
    Node *n = head;
    while (n && n->v != v) n = n->next;
    return n;
}
int List::sum() const {
    int s = 0;
    for (const Node *n = head; n; n = n->next) s += n->v;
    return s * count + !!find(2);
}
int main() {
    List l;
    printf("%d\n", l.push(1).push(2).sum());
}
