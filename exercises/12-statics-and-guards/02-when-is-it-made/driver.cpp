#include <cstdio>

void visit(char c);

int main() {
    std::printf("main ");
    visit('{{first}}');
    visit('{{second}}');
}
