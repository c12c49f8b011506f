#include <string>

int automatic() {
    const std::string unused = "{{word}}";
    return 7;
}

int with_static() {
    static const std::string unused = "{{word}}";
    return 7;
}
