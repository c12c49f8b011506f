int x;
int y = x; // error: must be constant

int f(void);
int y = f(); // error: must be constant

void f(void) { int x; static int *p = &x; } // error: must be constant

_Thread_local int x;
int *p = &x; // error: must be constant

int x;
int y = (int)&x; // error: must be constant

int a[2] = 1; // error: needs values in braces

int a[2] = "a"; // error: needs values in braces

void f(void) { int a[2] = {0}, b[2] = a; } // error: needs values in braces

int a[2] = {[2] = 1}; // error: the index 2 is outside `int[2]`

int a[] = {[-1] = 1}; // error: the index -1 is outside

int a[2] = {.x = 1}; // error: is not a struct or union

struct s { int x; } v = {[0] = 1}; // error: is not an array

struct s { int x; } v = {.y = 1}; // error: has no member named `y`

struct s { int x; } v = 1; // error: this initializer needs `struct s`, but this is `int`

int x = {.a = 1}; // error: no members or elements

double *p = 1.0; // error: needs `double *`, but this is `double`

struct s { int n, a[]; };
void f(void) { struct s v = {1, {2}}; } // error: flexible array

struct s { int n, a[]; } v[] = {{1, {2}}}; // error: flexible array

int a[2] = {1, 2, 3}; // warning: no room for this value

char s[2] = "abc"; // warning: too long for `char[2]`

char s[3] = "abc";
