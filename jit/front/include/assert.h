/* Read afresh each time, because NDEBUG may have changed. */
#include <asif/base.h>
#undef assert
#ifdef NDEBUG
#define assert(...) ((void)0)
#else
__asif_noreturn void __assert_fail(const char *, const char *, unsigned, const char *);
#define assert(...) \
    ((__VA_ARGS__) ? (void)0 : __assert_fail(#__VA_ARGS__, __FILE__, __LINE__, __func__))
#endif
#define static_assert _Static_assert
