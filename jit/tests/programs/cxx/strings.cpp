#include "noisy.h"
#include <string>
using std::string;
string shout(string s) {
    for (char &c : s)
        if (c >= 'a' && c <= 'z') c -= 32;
    return s + "!";
}
int main() {
    string a = "hello", b(3, 'x'), c{a}, empty;
    c += ", ";
    c += b;
    c.push_back('.');
    a = a + " there, " + "wide world";
    printf("%s %zu %zu %s %d %zu %zu\n", a.c_str(), a.size(), a.capacity(), shout(c).c_str(),
           empty.empty(), sizeof a, b.capacity());
    string moved = std::move(a);
    a = moved.substr(6, 5);
    a.append(a).append(a);
    a.insert(0, "<").erase(3, 2);
    b.resize(5, 'y');
    b.swap(a);
    printf("%s %s %zu %d %zu %d %d %d\n", a.c_str(), b.c_str(), moved.find("wide"),
           moved.find('z') == string::npos, moved.rfind('e'), a < b, "xxxyy" == a, a != c);
    printf("%s %d %c %s\n", (std::to_string(-42) + '/' + std::to_string(2.5)).c_str(),
           std::stoi("17"), moved.back(), R"(raw "\n")");
}
