#include "noisy.h"
#include <new>
int main() {
    alignas(Noisy) unsigned char room[2 * sizeof(Noisy)];
    Noisy *a = new (room) Noisy(1),
          *b = ::new (static_cast<void *>(room + sizeof(Noisy))) Noisy(*a);
    a->~Noisy();
    b->~Noisy();
    void *raw = ::operator new(sizeof(Noisy));
    (new (raw) Noisy(3))->~Noisy();
    ::operator delete(raw);
}
