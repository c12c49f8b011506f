#include <algorithm>
#include <cstdio>
#include <functional>
#include <memory>
#include <numeric>
#include <string>
#include <string_view>
#include <vector>

struct Noisy {
    int id;
    static inline int alive;
    Noisy(int id = 0) : id(id) { alive++; }
    Noisy(int a, int b) : Noisy(a * b) {}
    Noisy(const Noisy &other) : Noisy(other.id) {}
    Noisy &operator=(const Noisy &) = default;
    ~Noisy() { alive--; }
};

struct Point {
    int x, y;
};

template <class T> void show(const char *title, const std::vector<T> &all) {
    std::printf("%s (%zu of %zu):", title, all.size(), all.capacity());
    for (const T &each : all) std::printf(" %d", int(each));
    std::puts("");
}

void vectors() {
    std::vector<int> none, sized(3), filled(2, 7), listed{2, 7}, assigned = {5, 3, 9, 1};
    show("none", none), show("sized", sized), show("filled", filled), show("listed", listed);
    for (int i = 0; i < 5; i++) none.push_back(i), none.push_back(none[0]);
    show("grown", none);
    none.erase(none.begin() + 1, none.begin() + 4), none.pop_back();
    none.insert(none.begin(), 8), none.insert(none.end() - 1, {6, 6}), none.insert(none.begin() + 1, 2, 4);
    show("edited", none);
    none.resize(3), none.shrink_to_fit(), none.resize(5, none[0]);
    show("resized", none);
    listed = {1, 2, 3}, filled = listed, sized = std::move(assigned);
    std::printf("%d %d %zu\n", filled == listed, listed < sized, assigned.size());
    show("backwards", std::vector<int>(sized.rbegin(), sized.rend()));

    std::vector<std::vector<int>> grid(2, std::vector<int>(3, 1)), ragged{{1}, {2, 3}, {}};
    std::vector<Point> points{{1, 2}, {3, 4}};
    std::vector<std::string> words{"a rather long first word", "two"};
    words.emplace_back(3, 'x'), words.insert(words.begin(), words[1]), points.push_back({5, 6});
    std::printf("%d %zu %d %s %s\n", grid[1][2], ragged[1].size(), points.back().y, words[0].c_str(), words[3].c_str());
    {
        std::vector<Noisy> noisy(2);
        noisy.emplace_back(6, 7), noisy.erase(noisy.begin()), noisy.insert(noisy.begin(), Noisy(1));
        std::printf("%d alive, the last is %d\n", Noisy::alive, noisy.back().id);
    }
    std::printf("%d alive\n", Noisy::alive);
}

bool is_odd(int number) { return number % 2; }
int twice(int number) { return 2 * number; }

void algorithms() {
    std::vector<int> all(40), odd;
    std::iota(all.begin(), all.end(), 0);
    for (int &each : all) each = each * 17 % 23;
    std::sort(all.begin(), all.end());
    all.erase(std::unique(all.begin(), all.end()), all.end());
    std::copy_if(all.begin(), all.end(), std::back_inserter(odd), is_odd);
    std::sort(odd.begin(), odd.end(), std::greater<int>());
    std::transform(odd.begin(), odd.end(), odd.begin(), twice);
    show("odd", odd);
    std::reverse(odd.begin(), odd.end()), std::sort(all.rbegin(), all.rend());
    std::printf("%d %d %td %d %d\n", all[0], std::accumulate(odd.begin(), odd.end(), 0),
                std::lower_bound(odd.begin(), odd.end(), 11) - odd.begin(),
                *std::max_element(odd.begin(), odd.end()), std::binary_search(odd.begin(), odd.end(), 14));
    int plain[] = {3, 1, 2};
    std::sort(std::begin(plain), std::end(plain));
    std::printf("%d %d %d %d\n", plain[0], std::min(4, 2), std::max({1, 9, 3}), std::clamp(12, 0, 10));
}

struct Chosen {
    const char *how;
    Chosen() : how("default") {}
    Chosen(int, int) : how("pair") {}
    Chosen(std::initializer_list<long>) : how("list") {}
    Chosen(const char *, int) : how("text") {}
};
const char *taken(std::initializer_list<int>) { return "ints"; }
const char *taken(std::initializer_list<double>) { return "doubles"; }
const char *taken(Point) { return "point"; }
constexpr int total(std::initializer_list<int> all) {
    int sum = 0;
    for (int each : all) sum += each;
    return sum;
}
static_assert(total({1, 2, 3}) == 6);
const std::vector<int> primes{2, 3, 5};

void lists() {
    std::printf("%s %s %s %s\n", Chosen{}.how, Chosen(1, 2).how, Chosen{1, 2}.how, Chosen{"a", 2}.how);
    std::printf("%s %s %d\n", taken({1, 2}), taken({1.5}), primes[2]);
    auto deduced = {4, 5};
    std::initializer_list<Noisy> kept = {1, {2, 3}};
    for (int each : {7, 8}) std::printf("%d ", each + *deduced.begin());
    std::printf("%d alive, %d\n", Noisy::alive, kept.begin()[1].id);
}

struct Node {
    int value;
    std::unique_ptr<Node> next;
};

void owners() {
    std::unique_ptr<Node> head;
    for (int i = 0; i < 3; i++) head = std::make_unique<Node>(i, std::move(head));
    head = std::move(head->next);
    auto numbers = std::make_unique<int[]>(4);
    std::vector<std::unique_ptr<Noisy>> owned;
    owned.push_back(std::make_unique<Noisy>(2, 4)), owned.emplace_back(new Noisy), owned[1].reset();
    std::unique_ptr<FILE, int (*)(FILE *)> file(std::tmpfile(), std::fclose);
    std::printf("%d %d %d %d %d %zu\n", head->value, numbers[3], (*owned[0]).id, owned[1] == nullptr, bool(file), sizeof head);
}

void views() {
    constexpr std::string_view fixed = "key = value";
    static_assert(fixed.find('=') == 4 && fixed.ends_with("value"));
    std::string text(fixed.substr(0, 3));
    text += fixed.substr(5);
    std::string_view view = text;
    view.remove_prefix(view.find_first_of(" \t") + 1);
    std::printf("%s|%.*s|%d %d %zu\n", text.c_str(), int(view.size()), view.data(), view == "value", text == view, fixed.rfind('e'));
}

int main() { vectors(), algorithms(), lists(), owners(), views(); }
