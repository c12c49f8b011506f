#include "text.h"

void greet(const char *name) {
    Text text;
    text.append("Hi, ");
    text.append(name);
    text.print();
}

int empty_size() {
    Text text;
    return text.size();
}
