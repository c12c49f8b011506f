#include <stdio.h>
#define SHOW(x) printf("%s = %ld\n", #x, (long)(x))
struct record { char c; int items[4]; } records[3] = {[1].items = {1, 2, 3, 4}};
int numbers[5] = {10, 11, 12, 13, 14};
int *inside = &numbers[3] - 1, *reversed = 1 + numbers, *member = &records[1].items[2];
int *decayed = (records + 1)->items + 3, *round_trip = &*&*numbers;
int *chosen = sizeof(int) == 4 ? &numbers[4] : 0;
char *bytes = (char *)numbers + 4, *text = "constant" + 3, *letter = &"abc"[1];
long as_integer = (long)&numbers[1] + 4, distance = &numbers[4] - &numbers[1];
void *self = &self, *absolute = (char *)16 + 4;
int (*print)(const char *) = puts;
int (*print_to)(FILE *, const char *, ...) = &fprintf;
FILE **stream = &stdout;
_Bool exists = &numbers, not_null = numbers != 0;
double folded = 1 / 2 + 1 / 2.0 + (int)2.9 + (1.5 > 1);
int guarded = 0 && 1 / 0, from_string = "xyz"[1], sized[(int)3.5 + sizeof "ab"];
const int named = 6;
int from_const = named + 1;

int main(void) {
    static int local = 5, *to_local = &local;
    static const char *name = __func__;
    SHOW(*inside + *reversed + *member + *decayed + *round_trip + *chosen + *to_local);
    SHOW(*(int *)bytes + *(int *)as_integer + distance + (self == &self) + (long)absolute);
    SHOW(exists + not_null + folded * 2 + guarded + from_string + sizeof sized + from_const);
    print(text);
    print_to(*stream, "%s %s\n", letter, name);
}
