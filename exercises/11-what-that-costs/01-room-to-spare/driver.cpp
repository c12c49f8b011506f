#include <cstdio>
#include "text.h"

void greet(const char *name);
int empty_size();

void Text::append(const char *more) {
    while (*more && size_ < {{room}})
        bytes_[size_++] = *more++;
}

void Text::print() const { std::printf("%.*s\n", size_, bytes_); }

int main() {
    greet("you");
    return empty_size();
}
