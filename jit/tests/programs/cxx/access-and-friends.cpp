#include "noisy.h"
class Account {
    friend class Auditor;
    friend int peek(const Account &);
    template <class T> friend T as(const Account &);
    struct Secret {
        int pin;
    };
    int balance;
    Secret secret{42};
    explicit Account(int b) : balance(b) {}
    static int fee() { return 1; }

public:
    static Account open(int b) { return Account(b - fee()); }
    bool richer(const Account &o) const { return balance > o.balance; }
    class Statement {
    public:
        int of(const Account &a) { return a.balance; }
    };
};
class Auditor {
public:
    int pin(const Account &a) {
        Account::Secret s = a.secret;
        return s.pin;
    }
};
int peek(const Account &a) { return a.balance; }
template <class T> T as(const Account &a) { return a.balance; }
int main() {
    auto a = Account::open(10);
    printf("%d %d %d %d %g\n", peek(a), Auditor().pin(a), a.richer(Account::open(3)),
           Account::Statement{}.of(a), as<double>(a));
}
