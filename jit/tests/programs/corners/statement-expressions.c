#include <stdio.h>
#define SHOW(x) printf("%s = %ld\n", #x, (long)(x))
#define LARGER(a, b) ({ __typeof__(a) x = (a); __auto_type y = (b); x > y ? x : y; })
#define FIND(list, wanted) ({ __label__ found; int at = 0; \
    for (; at < 3; at++) if (list[at] == wanted) goto found; at = -1; found: at; })
struct pair { long a, b, c; };
static int early(int n) { return 1 + ({ if (n) return -1; 5; }); }

int main(void) {
    int i = 1, list[] = {4, 5, 6};
    SHOW(LARGER(i++, 0.5) * 2);
    SHOW(FIND(list, 6) * 10 + FIND(list, 7));
    SHOW(({ struct pair p = {1, 2, 3}; p; }).c + ({ struct pair p = {4, 5, 6}; p; }).a);
    SHOW(early(0) * 10 + early(1));
    SHOW(sizeof({ list; }) + sizeof({ (char)i; }));
    ({});
    ({ i++; (void)0; });
    for (int n = 0; n < 5; n++) i += ({ if (n == 1) continue; if (n == 3) break; 10; });
    SHOW(i);
    SHOW(({ static int kept = 3; ({ kept++; }); kept; }));
    if (__builtin_expect(!!(0 == 1), 0)) puts("unlikely");
    SHOW(__extension__ ({ __builtin_expect(i++, 1); }));
    SHOW(({ i++; i * 2;; }));
}
