struct corner { long x, y; };
struct area { long left, top, right, bottom; };

struct area enlarged(const struct area *old);
void draw(const struct area *area);
