#include <cstdio>
#include <string>

bool is_text(int id);

std::string path_of(int id) {
    const char *paths[] = {"a.c", "b.txt", "/home/ada/drafts.txt/engine", "", "/home/ada/tables.old.txt", "/a/b.txt2", "/a.b/ctxt"};
    return paths[id];
}

int main() {
    for (int id = 0; id < 7; id++)
        std::printf("%d", is_text(id));
}
