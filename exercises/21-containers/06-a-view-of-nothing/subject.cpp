#include <string>
#include <string_view>

// In the driver. It makes a new string, such as "/tmp/notes.txt".
std::string path_of(int id);

static std::string_view after_last(std::string_view text, char mark) {
    return text.substr(text.rfind(mark) + 1);
}

bool is_text(int id) {
    std::string_view wanted = "txt";
    std::string_view name = after_last(path_of(id), '/');
    std::string_view ending = after_last(name, '.');
    return ending == wanted;
}
