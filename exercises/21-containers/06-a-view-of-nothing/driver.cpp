#include <cstdio>
#include <string>

bool is_text(int id);

std::string path_of(int id) {
    return id == 0 ? "/tmp/notes.txt" : "/home/ada/letters/babbage.txt";
}

int main() {
    std::puts(is_text(ID) ? "text" : "other");
}
