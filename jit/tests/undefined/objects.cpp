#include <algorithm>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

int sink;
volatile int zero;

struct Widget {
    int key = 1;
    int constant() { return 7; }
    ~Widget() {}
};

void member_of_null() {
    Widget *none = nullptr;
    sink = none->constant(); // member_of_null: null-dereference
}

void after_the_destructor() {
    Widget *widget = new Widget;
    widget->~Widget(); // after_the_destructor: related
    sink = widget->key; // after_the_destructor: use-after-destructor
}

void constructed_again() {
    Widget *widget = new Widget;
    widget->~Widget();
    sink = (new (widget) Widget)->key; // constructed_again: none
    delete widget;
}

int no_result() {
    sink++;
} // off_the_end: missing-return
void off_the_end() { no_result(); }

enum Small { one = 1, two };
void outside_an_enum() {
    Small value;
    int eight = 8;
    __builtin_memcpy(&value, &eight, sizeof value);
    sink = value; // outside_an_enum: invalid-value
}

void empty_optional() {
    std::optional<int> none;
    sink = *none; // empty_optional: invalid-argument
}

void empty_owner() {
    std::unique_ptr<Widget> first = std::make_unique<Widget>(), second = std::move(first);
    sink = first->key; // empty_owner: null-dereference
}

void view_of_a_temporary() {
    std::string_view view = std::string(40, 'x');
    sink = view[0]; // view_of_a_temporary: use-after-free
}

static std::string_view short_name() {
    std::string name = "short";
    return name;
}
void view_of_a_local() {
    sink = short_name()[0]; // view_of_a_local: dangling-stack
}

void view_of_a_variable() {
    std::string text(40, 'x');
    std::string_view view = text;
    sink = view.substr(3)[0]; // view_of_a_variable: none
}

void past_the_size() {
    std::vector<int> all;
    all.reserve(8);
    all[zero] = 1; // past_the_size: out-of-bounds
}

void reference_across_growth() {
    std::vector<int> all{1};
    int &first = all[0];
    all.push_back(2);
    sink = first; // reference_across_growth: use-after-free
}

void erased_under_the_iterator() {
    std::vector<int> all{1, 2, 3};
    for (auto at = all.begin(); at != all.end(); ++at) // erased_under_the_iterator: invalid-iterator
        if (*at == 1) all.erase(at); // erased_under_the_iterator: related
}

void inserted_before_the_iterator() {
    std::vector<int> all{1, 2, 3};
    all.reserve(8);
    auto last = all.end() - 1;
    all.insert(all.begin(), 0);
    sink = *last; // inserted_before_the_iterator: invalid-iterator
}

void iterators_kept_valid() {
    std::vector<int> all{1, 2, 1, 3};
    all.reserve(8);
    auto first = all.begin();
    all.push_back(4), all.erase(first + 1);
    sink = *first; // iterators_kept_valid: none
    for (auto at = all.begin(); at != all.end();) at = *at == 1 ? all.erase(at) : at + 1;
    all.erase(std::remove(all.begin(), all.end(), 3), all.end());
}

static std::initializer_list<int> listed() { return {zero, zero}; }
void list_outlives_its_array() {
    sink = *listed().begin(); // list_outlives_its_array: dangling-stack
}
