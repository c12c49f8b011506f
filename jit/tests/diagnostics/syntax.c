int main(void) {
    int x = 1 // error: expected `;` before `return`
    return x;
}

int main(void) { return (1 + 2; } // error: expected `)` before `;`

int main(void) {
    return 0; // error: expected `}` before the end of the file

int f(void) { return 1 +; } // error: expected an expression before `;`

int f(void) { else return 1; } // error: this `else` does not follow an `if`

int f(int x) { if (x) int y; } // error: a declaration cannot stand here

int f(int x) { do x++; return x; } // error: expected `while`

itn f(void); // error: `itn` is not a type

void f(size_t n); // error: `size_t` is not a type

struct node { node *next; }; // error: `node` is not a type

struct s { int a; }
int f(void); // error: `int` is a second type

int while; // error: expected a name before `while`

return 0; // error: expected a declaration before `return`

} // error: expected a declaration

int a[] = {1 2}; // error: expected `,` or `}`

enum e {}; // error: at least one enumerator

static extern int x; // error: `extern` cannot be combined with `static`

long short x; // error: `long short` is not a type

unsigned float x; // error: `unsigned float` is not a type

signed unsigned x; // error: is not a type

long long long x; // error: is not a type

int x = 08; // error: base 8, which has no digit `8`

int x = 0b12; // error: base 2

int x = 0x; // error: has no digits

int x = 12abc; // error: not an integer suffix

int x = 1lL; // error: mixes `l` and `L`

double x = 1e; // error: not a valid floating constant

double x = 1.2.3; // error: not a valid floating constant

double x = 0x1.8; // error: not a valid floating constant

long x = 99999999999999999999; // error: too large for any integer type

int x = ''; // error: empty

char *s = "\xg"; // error: hexadecimal digits

char *s = "\ud800"; // error: does not name a Unicode character

void *s = L"a" u"b"; // error: cannot be joined

#define TWICE(x) ((x) + (y))
int f(int x) { return TWICE(x); } // error: `y` is not declared
