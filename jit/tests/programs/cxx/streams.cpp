#include <cstdio>
#include <iomanip>
#include <iostream>
#include <string>
using namespace std;

struct Point {
    int x, y;
};
ostream &operator<<(ostream &out, const Point &point) { return out << '(' << point.x << ", " << point.y << ')'; }

int main() {
    cin.tie(nullptr);
    cout << "text " << string("string") << ' ' << -1 << ' ' << 2u << ' ' << (1LL << 40) << ' ' << true << endl;
    cout << 1.5 << ' ' << 1e10 << ' ' << 1.0f / 3 << ' ' << Point{1, 2} << ' ' << (void *)nullptr << '\n';
    printf("in step\n");
    cout << boolalpha << false << hex << ' ' << 255 << ' ' << -1 << dec << ' ' << (unsigned char)65 << flush;
    cout << fixed << setprecision(2) << setw(8) << 3.14159 << left << setfill('.') << setw(4) << 7 << '|' << endl;
    cerr << "not on stdout" << endl;

    int number = 5;
    string line;
    bool was_read = bool(cin >> number);
    cout << was_read << ' ' << number << ' ' << cin.eof() << ' ' << bool(getline(cin, line)) << endl;
}
