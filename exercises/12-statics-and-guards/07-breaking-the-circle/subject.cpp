void announce();

struct Quiet { Quiet() {} };
struct Loud { Loud() { announce(); } };
struct Counter { int value; Counter() : value({{start}}) {} };

void quiet() { static Quiet object; }
void loud() { static Loud object; }
void unread() { static Counter object; }
int next() { static Counter object; return object.value++; }
