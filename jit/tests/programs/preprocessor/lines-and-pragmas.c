#define HEADER <stdio.h>
#include HEADER
#include "stddef.h"
#define HERE __LINE__
#define PACKED(...) _Pragma("pack(push, 1)") __VA_ARGS__ _Pragma("pack(pop)")
#pragma something nobody knows
#pragma STDC FP_CONTRACT OFF

PACKED(struct tight { char c; long l; };)
#pragma pack(2)
struct two { char c; long l; };
#pragma pack(push, 4)
struct four { char c; long l; };
#pragma pack(pop)
struct two_again { char c; int i; };
#pragma pack()
struct loose { char c; long l; };

int main(void) {
    printf("%zu %zu %zu %zu %zu\n", sizeof(struct tight), sizeof(struct two), sizeof(struct four),
           sizeof(struct two_again), offsetof(struct loose, l));
#define WORD "first"
#pragma push_macro("WORD")
#undef WORD
#define WORD "second"
#define push_macro not_expanded
#pragma push_macro("WORD")
#undef WORD
#pragma pop_macro("WORD")
    puts(WORD);
#pragma pop_macro("WORD")
    puts(WORD);
    printf("%d\n", HERE);
#define START 500
#line START "renamed.y"
    printf("%s:%d %s\n", __FILE__, __LINE__, __func__);
    int first = __COUNTER__, second = __COUNTER__;
    printf("%d %zu %zu\n", second - first, sizeof __DATE__, sizeof __TIME__);
}
