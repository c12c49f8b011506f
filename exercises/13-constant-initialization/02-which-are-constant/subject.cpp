struct Size {
    int bytes;
    constexpr Size(int kilobytes) : bytes(kilobytes * 1024) {}
};

const int fixed = {{kilobytes}};
int adjustable = {{kilobytes}};
constexpr int doubled(int n) { return 2 * n; }
int tripled(int n) { return 3 * n; }

int a() { static Size size(fixed); return size.bytes; }
int b() { static Size size(adjustable); return size.bytes; }
int c() { static Size size(doubled(fixed)); return size.bytes; }
int d() { static Size size(tripled(fixed)); return size.bytes; }
int e(int n) { static const Size size(n); return size.bytes; }
