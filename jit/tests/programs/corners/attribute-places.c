#include <stdio.h>
#define SHOW(x) printf("%s = %ld\n", #x, (long)(x))
#define QUIET __attribute__((__unused__))
#define APART __attribute__((__noinline__))
typedef union { short s; char b[3]; } __attribute__((packed)) After;
typedef union __attribute__((packed)) { short s; char b[3]; } Before;
struct ignored { char c; __attribute__((packed, aligned(32))) struct { int n; }; };
struct heeded { char c; _Alignas(16) struct { int n; }; };
extern void unused(void) __attribute__((stdcall, nonnull, deprecated("no"), visibility("default")));
int report(const char *, ...) __attribute__((format(printf, 1, 2))) __attribute__(());
APART static int QUIET answer(QUIET int a, int b QUIET) { return 42; }
static inline __attribute__((always_inline, const)) int square(int n) { return n * n; }
void *QUIET const QUIET pointer, QUIET *second;
enum QUIET level { LOW QUIET = 1 };
static char aligned[3] __attribute__((aligned(64)));
extern int renamed(const char *) __asm__("puts");
__extension__ typedef __signed__ long long Long;
static __inline__ int spelled(__const char *__restrict__ p, __volatile__ int v) { return *p + v; }
[[maybe_unused]] [[gnu::noinline]] static int modern([[maybe_unused]] int n) { return 1; }

int main(void) {
    void *address = answer;
    _Alignas(32) char local = 0;
    SHOW(((APART int (*)(int, int))address)(0, 0) + ((int (APART *)(int, int))address)(0, 0));
    SHOW(sizeof(After) + sizeof(Before) + square(3) + spelled("a", 1) + modern(0));
    SHOW((unsigned long)aligned % 64 + (unsigned long)&local % 32 + __alignof__(aligned));
    SHOW(sizeof(struct ignored) * 100 + sizeof(struct heeded));
    switch (local) {
    case 0: local++; __attribute__((fallthrough));
    case 1: local++; [[fallthrough]];
    default: renamed("through");
    }
label: QUIET;
}
