// A growing vector moves its elements only if that cannot throw, or if they cannot be copied.
#include <cstdio>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#define REPORTING(Name, promise, copy)                                                             \
    struct Name {                                                                                  \
        Name() {}                                                                                  \
        Name(const Name &) copy                                                                    \
        Name(Name &&) promise { std::printf("move "); }                                            \
        ~Name() { std::printf("~ "); }                                                             \
    };
REPORTING(Safe, noexcept, { std::printf("copy "); })
REPORTING(Silent, , { std::printf("copy "); })
REPORTING(Unsafe, noexcept(false), { std::printf("copy "); })
REPORTING(Sole, , = delete;)

template <class T> struct Beside {
    std::string name;
    std::vector<int> numbers;
    std::optional<std::string> note;
    T part;
};
struct Promised {
    Silent part;
    Promised() {}
    Promised(const Promised &) = default;
    Promised(Promised &&) noexcept = default;
};
struct Owner {
    std::unique_ptr<int> owned;
    Silent part;
};
struct Fixed {
    const Safe part;
};

template <class T> void grow(const char *name) {
    std::printf("\n%s: ", name);
    std::vector<T> all(2);
    all.reserve(3);
    std::printf("| ");
}

struct Closer {
    void operator()(int *number) const { std::printf("\nclosed %d\n", *number), delete number; }
};

int main() {
    grow<Safe>("safe"), grow<Silent>("silent"), grow<Unsafe>("unsafe"), grow<Sole>("sole");
    grow<Beside<Safe>>("beside safe"), grow<Beside<Silent>>("beside silent");
    grow<Promised>("promised"), grow<Owner>("owner"), grow<Fixed>("fixed");
    std::unique_ptr<int, Closer> one(new int(4)), other(new int(5), Closer());
    std::size_t used;
    int number = std::stoi(" -1f!", &used, 16);
    std::printf("\n%zu %d %zu %ld %g", sizeof one, number, used, std::stol("99999999999"), std::stod("2.5x"));
}
