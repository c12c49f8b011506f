// A program from before C23 may have its own meanings for the newer keywords.
int printf(const char *, ...);
typedef enum { false, true, maybe } bool;
static int alignof(int x) { return x + 1; }
struct settings { int thread_local, nullptr; };

int main(void) {
    bool answer = maybe;
    int static_assert = 3, constexpr = 4, alignas = 5;
    struct settings s = {.thread_local = 6, .nullptr = 7};
    printf("%d %d %d\n", answer, (int)sizeof(bool), alignof(true));
    printf("%d %d\n", static_assert + constexpr + alignas, s.thread_local + s.nullptr);
}
