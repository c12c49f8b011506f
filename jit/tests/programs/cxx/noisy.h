// A class that reports everything that happens to it.
#pragma once
#include <cstdio>
#include <utility>
using std::printf, std::puts;

struct Noisy {
    int id;
    Noisy(int id = 0) : id(id) { printf("+%d ", id); }
    Noisy(const Noisy &other) : id(other.id + 100) { printf("copy%d ", other.id); }
    Noisy(Noisy &&other) noexcept : id(other.id) {
        printf("move%d ", id);
        other.id = -id;
    }
    Noisy &operator=(const Noisy &other) {
        printf("%d=%d ", id, other.id);
        id = other.id;
        return *this;
    }
    Noisy &operator=(Noisy &&other) {
        printf("%d<=%d ", id, other.id);
        id = other.id;
        return *this;
    }
    ~Noisy() { printf("~%d ", id); }
    int get() const { return id; }
};
