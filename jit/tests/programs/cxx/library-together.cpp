#include "noisy.h"
#include <string>
#include <optional>
#include <array>
struct Person {
    std::string name;
    int age = 0;
    std::optional<std::string> nick;
    Person(std::string n, int a) : name(std::move(n)), age(a) {}
    const std::string &get() const { return name; }
};
std::optional<Person> find(const std::array<Person, 2> &all, const std::string &n) {
    for (const auto &p : all)
        if (p.name == n) return p;
    return {};
}
static const std::string names[] = {"a", "a much longer name than fits"};
std::string greet(const std::string &who = "world") {
    std::string s("hi ");
    s += who;
    return s;
}
int main() {
    std::array<Person, 2> all{Person{"ann", 3}, {names[1], 4}};
    auto p = find(all, "ann");
    if (p.has_value()) p->nick = "an";
    printf("%s %s %d %s\n", p->get().c_str(), p->nick.value_or("none").c_str(), !find(all, "x"),
           greet().c_str());
    std::string e;
    e = 'c';
    e = e + e;
    std::string f = "";
    for (std::size_t i = 0; i < e.length(); ++i) f += e[i];
    std::string g = {};
    g = {"abc"};
    const char *q = g.empty() ? "e" : g.c_str();
    std::string h = e.size() ? e : "no";
    printf("%s %s %s\n", f.c_str(), q, h.data());
    std::optional<int> o{};
    o = 5;
    ++*o;
    std::optional<long> l = 3;
    std::optional<bool> ob = false;
    printf("%d %ld %d\n", o.value(), *l, (bool)ob);
    std::swap(e, g);
    std::optional<int> o2 = o;
    o.swap(o2);
}
