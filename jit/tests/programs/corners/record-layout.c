#include <stdio.h>
#include <stddef.h>
#define LAYOUT(...) printf("%zu %zu %s\n", sizeof(__VA_ARGS__), _Alignof(__VA_ARGS__), #__VA_ARGS__)
#define PACKED __attribute__((packed))
typedef int Wide __attribute__((aligned(16)));
enum PACKED small { SMALL = 200 };
enum huge { HUGE = 0x100000000 };
struct nested { char c; struct { short s; union { int i; double d[2]; }; } in[3]; };

int main(void) {
    LAYOUT(struct {});
    LAYOUT(struct { char c; int none[0]; });
    LAYOUT(struct { char c; long rest[]; });
    LAYOUT(struct { char c; long double l; });
    LAYOUT(struct { char a; int b : 24; });
    LAYOUT(struct { char a; int b : 25; });
    LAYOUT(struct { char a; int : 0; char b; });
    LAYOUT(struct { char a; long : 3; });
    LAYOUT(struct { char a : 5, b : 5, c : 5; });
    LAYOUT(struct { short a : 9; char b; long c : 33; });
    LAYOUT(union { int a : 3; char b[5]; });
    LAYOUT(union { long : 20; char b; });
    LAYOUT(struct PACKED { char a; int b; short c; });
    LAYOUT(struct { char a; int b PACKED; short c; });
    LAYOUT(struct { char a : 5, b : 5, c : 5; } PACKED);
    LAYOUT(struct PACKED { char a; int : 0; char b; });
    LAYOUT(struct PACKED { char a; int b __attribute__((aligned(2))); });
    LAYOUT(struct { char a; } __attribute__((aligned(32))));
    LAYOUT(struct { char a; } __attribute__((aligned)));
    LAYOUT(struct { char a; Wide b; });
    LAYOUT(struct { char a; _Alignas(8) char b, c; });
    LAYOUT(union PACKED { short a; char b[3]; });
    LAYOUT(enum small);
    LAYOUT(enum huge);
#pragma pack(2)
    LAYOUT(struct { char a; int b : 30; long c; });
#pragma pack()
    printf("%zu %zu\n", offsetof(struct nested, in[2].d[1]), (size_t)&((struct nested *)0)->in[1].i);
}
