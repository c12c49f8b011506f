#include <memory>
#include <string>
#include <string_view>

// In the driver.
void stamp(int *number);
void file(std::unique_ptr<int> ticket);
void renew(std::unique_ptr<int> &ticket);

void stamped(int n) {
    std::unique_ptr<int> ticket(new int(n));
    stamp(ticket.get());
}

void moved(int n) {
    std::unique_ptr<int> first(new int(n));
    std::unique_ptr<int> second = std::move(first);
    stamp(second.get());
}

void filed(int n) {
    file(std::unique_ptr<int>(new int(n)));
}

void renewed(int n) {
    std::unique_ptr<int> ticket(new int(n));
    renew(ticket);
}

int initials() {
    std::string route(20, 'a');
    std::string_view early = route;
    int sum = early[0];
    route.append(500, 'b');
    std::string_view late = route;
    sum += late[0];
    sum += early[1];
    sum += late[1];
    return sum;
}
