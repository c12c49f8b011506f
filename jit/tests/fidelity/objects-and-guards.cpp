// flags: -O2 -ftrivial-auto-var-init=pattern
// guarded: loads 10, __cxa_guard_acquire 1, __cxa_guard_release 1
// automatic: asm movl $7, %eax; ret
// constant: asm movl $7, %eax; ret
// text: asm movl $7, %eax; ret
// through_this: slots 1
// through_static: slots 0, stores 0
// by_reference: stores 1
// by_optional: slots 0
#include <optional>
#include <string>
struct Unused { Unused() {} };
struct Rgb { constexpr Rgb(char r) : r(r) {} char r; };
struct Lock { void work() const; static void alone(); void detached() const { alone(); } };
bool find(int &result);
std::optional<int> find();

int guarded() { static Unused u; return 7; }
int automatic() { Unused u; return 7; }
int constant() { static Rgb c(4); return 7; }
int text() { const std::string unused{"short"}; return 7; }
void through_this() { Lock l; l.work(); }
void through_static() { Lock l; l.detached(); }
int by_reference() { int found; return find(found) ? found : -1; }
int by_optional() { auto found = find(); return found ? *found : -1; }
